"""What the cards named at a real table have shown about which Denizens were dealt.

The engine takes any Denizen of the box for one that shows, since it cannot know the real deal. But
once as many different copies have shown as were dealt, as after a search, the rest cannot be there.
"""

from collections import Counter
from functools import lru_cache

from sim.coach.stepping import SteppedGame
from sim.compiler import each
from sim.game.cards import is_in
from sim.game.expansions.oniverse import COPIES_OF_EACH, DENIZEN_FOUND, DENIZENS
from sim.network.features.base import denizens_left
from sim.policy.view import View
from sim.runner.recording import RecordedGame


def undealt(game: SteppedGame) -> Counter[int]:
    """Count the Denizens that are known to have stayed in the box."""
    return _known(game._recorded)[0]


def ruled_out(game: SteppedGame) -> set[int]:
    """Return the Denizens that cannot be the next to show from an unknown place in the deck."""
    in_box, found = _known(game._recorded)
    if not in_box:
        return set()
    unplaced = _unplaced(game.view)
    return {one for one in each(DENIZENS) if unplaced[one] <= in_box[one] + found[one]}


@lru_cache(maxsize=1)  # it goes through the whole game, and one card's prompt asks several times
def _known(game: RecordedGame) -> tuple[Counter[int], Counter[int]]:
    """Return the Denizens that stayed in the box, and those named in a search that is under way."""
    dealt, found = Counter[int](), Counter[int]()
    if not (game.is_real and game.rules["oniverse"]):
        return Counter(), found
    for made in game.decisions:
        if made.position.view.decision != DENIZEN_FOUND:
            found.clear()
        if made.is_choice or made.option is None or not is_in(made.option, DENIZENS):
            continue
        denizen, unplaced = made.option, _unplaced(made.view)
        shown = COPIES_OF_EACH - unplaced[denizen] + found[denizen] + 1
        dealt[denizen] = max(dealt[denizen], shown)
        found[denizen] += 1
        placed = sum(made.view.deck[one] - unplaced[one] for one in each(DENIZENS))
        is_last = found.total() + placed == denizens_left(made.view)
        if made.view.decision != DENIZEN_FOUND or is_last:
            found.clear()
    if dealt.total() != game.rules["denizens"]:
        return Counter(), found
    return Counter({one: COPIES_OF_EACH - dealt[one] for one in each(DENIZENS)}), found


def _unplaced(view: View) -> dict[int, int]:
    """Count the copies of each Denizen that lie in the box, or at unknown places in the deck."""
    placed = [*view.top, *view.seen, *view.bottom]
    return {one: view.deck[one] - placed.count(one) for one in each(DENIZENS)}
