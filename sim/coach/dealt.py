"""Which of the randomly dealt cards, such as Denizens, a real table has shown to be in play.

The engine takes any of them in the box for one that shows, since it cannot know the real deal. But
once as many different copies have shown as were dealt, as after a search, the rest cannot be there.
"""

from collections import Counter
from functools import lru_cache

from sim.coach.stepping import SteppedGame
from sim.compiler import each
from sim.game import moments
from sim.game.box import DEALING, DEALT
from sim.game.cards import is_in
from sim.policy.view import View
from sim.runner.recording import RecordedGame


def undealt(game: SteppedGame) -> Counter[int]:
    """Count the cards that are known to have stayed in the box."""
    return _known(game._recorded)[0]


def ruled_out(game: SteppedGame) -> set[int]:
    """Return the cards that cannot be the next to show from an unknown place in the deck."""
    in_box, found = _known(game._recorded)
    if not in_box:
        return set()
    unplaced = _unplaced(game.view)
    return {one for one in each(DEALT.cards) if unplaced[one] <= in_box[one] + found[one]}


@lru_cache(maxsize=1)  # it goes through the whole game, and one card's prompt asks several times
def _known(game: RecordedGame) -> tuple[Counter[int], Counter[int]]:
    """Return the cards that stayed in the box, and those named in a search that is under way.

    Copies of a card look alike, so one that shows twice may be the same copy. Each showing proves
    only that one more copy was dealt than are placed at that moment. `dealt` keeps the highest such
    count for each card. Once these add up to the number dealt, every other copy is in the box.
    """
    dealt, found = Counter[int](), Counter[int]()
    if not (game.is_real and game.rules[DEALING]):
        return Counter(), found
    for made in game.decisions:
        if made.position.view.decision != DEALT.found:
            found.clear()
        if made.is_choice or made.option is None or not is_in(made.option, DEALT.cards):
            continue
        card, unplaced = made.option, _unplaced(made.view)
        shown = DEALT.copies - unplaced[card] + found[card] + 1
        dealt[card] = max(dealt[card], shown)
        found[card] += 1
        placed = sum(made.view.deck[one] - unplaced[one] for one in each(DEALT.cards))
        is_last = found.total() + placed == moments.dealt_cards_left(made.view)
        if made.view.decision != DEALT.found or is_last:
            found.clear()
    if dealt.total() != game.rules[DEALT.setting]:
        return Counter(), found
    return Counter({one: DEALT.copies - dealt[one] for one in each(DEALT.cards)}), found


def _unplaced(view: View) -> dict[int, int]:
    """Count the copies of each such card that lie in the box, or at unknown places in the deck."""
    placed = [*view.top, *view.seen, *view.bottom]
    return {one: view.deck[one] - placed.count(one) for one in each(DEALT.cards)}
