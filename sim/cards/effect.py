"""A card's function is given an `Effect`, whose methods run compiled or as plain Python."""

from sim.compiler import (
    Record,
    call,
    compiled,
    compiles_with_hashes,
    facade,
    inlined,
    text_hash,
)
from sim.errors import quote
from sim.game.cards import NO_CARD
from sim.game.new_cards import BOTTOM, DECK, GAINED, HAND, MAX_CHOICES, SEEN, TOP, effects
from sim.game.new_cards.card_set import LONGEST_LABEL, is_label, set_of
from sim.game.new_cards.effects import MOST_KNOWN_ON_TOP, TOO_MANY_ON_TOP, EffectRequest
from sim.game.state import GameOver
from sim.policy.view import View

ANY = (1 << NO_CARD) - 1  # the set of every card
MOST_EFFECTS = 1000  # in a game

ENDLESS = f"the cards have had {MOST_EFFECTS:,} effects in this game, so it may never end"
TOO_DEEP = f"at most {MOST_KNOWN_ON_TOP} cards can be known on top of the deck"
LABELS = f"choose() takes 1 to {MAX_CHOICES} different labels"
SOURCES = "a card is moved from HAND, SEEN, DECK, DISCARDS, LIMBO or GAINED; look first, for SEEN"
TARGETS = "a card is moved to another place: HAND, TOP, BOTTOM, DECK, DISCARDS or LIMBO"


@compiled
def _ask_for(effect: "Effect", kind: int, count: int) -> int:
    """Have the engine carry out an effect. If that ends or pauses the game, so does the card."""
    request = _request_of(effect)
    if request.view._effects >= MOST_EFFECTS:
        raise RuntimeError(ENDLESS)
    if not request.is_stopped:
        request.kind, request.count = kind, count
        call(request.game.table._code.carry_out, request, 0)
    if request.is_stopped:
        raise GameOver
    if request.result == TOO_MANY_ON_TOP:
        raise ValueError(TOO_DEEP)
    return request.result


@compiled
def _choose(effect: "Effect", hashes: tuple[int, ...]) -> int:
    request = _request_of(effect)
    code, labels = request.game.table._code, request.view._labels
    if not 0 < len(hashes) <= MAX_CHOICES:
        raise ValueError(LABELS)
    for place in range(len(hashes)):
        labels[place] = 0
        while code.label_hashes[labels[place]] != hashes[place]:
            labels[place] += 1
            if labels[place] >= code.label_count:
                raise LookupError  # plain Python knows the text
        for earlier in range(place):
            if hashes[earlier] == hashes[place]:
                raise ValueError(LABELS)
    return _ask_for(effect, effects.OFFER, len(hashes))


@compiled
def _look(effect: "Effect", kind: int, count: int) -> int:
    if count < 0:
        raise ValueError("a look takes a number of cards, which cannot be negative")
    return _ask_for(effect, kind, min(count, effect.view.deck_size))


@compiled
def _prepare_move(effect: "Effect", source: int, target: int, among: int, optional: bool) -> None:
    if source in (TOP, BOTTOM) or not HAND <= source <= GAINED:
        raise ValueError(SOURCES)
    if target in (source, SEEN) or not HAND <= target < GAINED:
        raise ValueError(TARGETS)
    request = _request_of(effect)
    request.source, request.target = source, target
    request.among, request.is_optional = among & ANY, optional


class Effect(Record):
    """This is all that a card can see and do. Its `view` is the player's, and always up to date."""

    read_only = True

    view: View

    @compiles_with_hashes(_choose)
    def choose(self, *labels: str) -> int:
        """Have the player pick one of up to ten labels, and return its index."""
        for label in labels:
            if not is_label(label):
                raise ValueError(
                    f"a label is one line of 1 to {LONGEST_LABEL} characters, with no space at "
                    f"its ends, not {quote(label)}"
                )
            set_of(self.view).add_label(label)
        return _choose(self, tuple(map(text_hash, labels)))

    @inlined
    def nightmare(self) -> None:
        """Have the player pay one penalty."""
        _ask_for(self, effects.PENALTY, 0)

    @inlined
    def resolve_as_nightmare(self) -> None:
        """Treat this Dream as a Nightmare, with all that the expansions do about one."""
        _ask_for(self, effects.AS_NIGHTMARE, 0)

    @inlined
    def prophecy(self) -> None:
        """Have the player make a Prophecy, as for a discarded Key."""
        _ask_for(self, effects.PROPHESY, 0)

    @inlined
    def replace_hand(self) -> None:
        """Discard the hand, and draw a fresh one, whose Doors and Dreams go to Limbo."""
        _ask_for(self, effects.REPLACE_HAND, 0)

    @inlined
    def shuffle(self) -> None:
        """Shuffle the deck. Limbo stays where it is."""
        _ask_for(self, effects.SHUFFLE, 0)

    @inlined
    def look_at_top(self, count: int) -> int:
        """Show the next so many cards from the top, which stay there. Return the set of them."""
        return _look(self, effects.LOOK_ABOVE, count)

    @inlined
    def look_at_bottom(self, count: int) -> int:
        """Show the next so many cards from the bottom, which stay there. Return the set of them."""
        return _look(self, effects.LOOK_BELOW, count)

    @inlined
    def move(self, source: int, target: int, among: int = ANY, optional: bool = False) -> int:
        """Move one of a set of cards, which the player picks. Return it, or else NO_CARD."""
        _prepare_move(self, source, target, among, optional)
        return _ask_for(self, effects.MOVE, 0)

    @inlined
    def move_all(self, source: int, target: int, among: int = ANY) -> int:
        """Move every card of a set, in an order that the player picks. Return how many moved."""
        _prepare_move(self, source, target, among, False)
        if source == DECK and target in (TOP, BOTTOM):
            raise ValueError("each search shuffles the deck, so only one card can go to its end")
        return _ask_for(self, effects.MOVE_ALL, 0)


_request_of, as_effect = facade(Effect, EffectRequest)
