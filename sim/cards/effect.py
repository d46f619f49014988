"""A card's function is given an `Effect`, whose methods run compiled or as plain Python."""

from sim.compiler import (
    BackPointer,
    Record,
    call,
    compiled,
    compiles_with_hashes,
    facade,
    inlined,
    text_hash,
)
from sim.errors import quote
from sim.game.cards import NO_CARD, is_location
from sim.game.new_cards import (
    ACTION,
    AS_A_CARD,
    BOTTOM,
    DECK,
    HAND,
    LABYRINTH,
    LARGEST_COUNT,
    MAX_CHOICES,
    MAX_PILED,
    NIGHTMARE_DRAWN,
    PENALTY,
    SEEN,
    TOP,
    moving,
)
from sim.game.new_cards import request as kinds
from sim.game.new_cards.card_set import (
    LONGEST_LABEL,
    MOST_EFFECTS,
    MOST_WITH_TRIGGERS,
    is_label,
    set_of,
)
from sim.game.new_cards.request import (
    MOST_KNOWN_ON_TOP,
    TOO_MANY_ON_TOP,
    TOO_MANY_PILED,
    EffectRequest,
)
from sim.game.state import GameOver
from sim.policy.view import View

ANY = (1 << NO_CARD) - 1  # the set of every card
LONGEST_CHAIN = 12

ENDLESS = (
    f"the cards have had {MOST_EFFECTS:,} effects in this game, or {MOST_WITH_TRIGGERS:,} with "
    "triggers, so it may never end"
)
ENDLESS_CHAIN = f"{LONGEST_CHAIN} triggers have set each other off, so the chain may never end"
TOO_DEEP = f"at most {MOST_KNOWN_ON_TOP} cards can be known on top of the deck"
TOO_HIGH = f"the piles can hold {MAX_PILED} cards in all"
TOO_LARGE = f"a counter cannot pass {LARGEST_COUNT:,} either way"
LABELS = f"choose() takes 1 to {MAX_CHOICES} different labels"
SOURCES = (
    "a card is moved from HAND, SEEN, DECK, DISCARDS, LIMBO, GAINED, PILE or LABYRINTH; "
    "look first, for SEEN"
)
TARGETS = (
    "a card is moved to another place: HAND, TOP, BOTTOM, DECK, DISCARDS, LIMBO, GAINED or PILE"
)


@compiled
def _ask_for(effect: "Effect", kind: int, count: int) -> int:
    """Have the engine carry out an effect. If that ends or pauses the game, so does the card."""
    request = _request_of(effect)
    if request.view._effects >= request.view._code.most_effects:
        raise RuntimeError(ENDLESS)
    if request.view._depth >= LONGEST_CHAIN:
        raise RuntimeError(ENDLESS_CHAIN)
    if not request.is_stopped:
        request.kind, request.count = kind, count
        call(request.game.table._code.carry_out, request, 0)
    if request.is_stopped:
        raise GameOver
    if request.result == TOO_MANY_ON_TOP:
        raise ValueError(TOO_DEEP)
    if request.result == TOO_MANY_PILED:
        raise ValueError(TOO_HIGH)
    return request.result


@compiled
def _ask_labels(effect: "Effect", kind: int, hashes: tuple[int, ...]) -> int:
    request = _request_of(effect)
    code, labels = request.game.table._code, request.labels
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
    return _ask_for(effect, kind, len(hashes))


@inlined
def _choose(effect: "Effect", hashes: tuple[int, ...]) -> int:
    return _ask_labels(effect, kinds.CHOOSING, hashes)


@inlined
def _offer(effect: "Effect", hashes: tuple[int, ...]) -> bool:
    if len(hashes) != 1:
        raise TypeError  # plain Python says how many it takes
    return _ask_labels(effect, kinds.OFFERING, hashes) != 0


def _hashes(effect: "Effect", labels: tuple[str, ...]) -> tuple[int, ...]:
    """Check some labels in plain Python, and make them known."""
    for label in labels:
        if not is_label(label):
            raise ValueError(
                f"a label is one line of 1 to {LONGEST_LABEL} characters, with no space at "
                f"its ends, not {quote(label)}"
            )
        set_of(effect.view).add_label(label)
    return tuple(map(text_hash, labels))


@compiled
def _look(effect: "Effect", kind: int, count: int) -> int:
    if count < 0:
        raise ValueError("a look takes a number of cards, which cannot be negative")
    return _ask_for(effect, kind, min(count, effect.view.deck_size))


@compiled
def _prepare_move(effect: "Effect", source: int, target: int, among: int, optional: bool) -> None:
    if source in (TOP, BOTTOM) or not HAND <= source <= LABYRINTH:
        raise ValueError(SOURCES)
    if target in (source, SEEN) or not HAND <= target < LABYRINTH:
        raise ValueError(TARGETS)
    request = _request_of(effect)
    request.source, request.target = source, target
    request.among, request.is_optional = among & ANY, optional


class Effect(Record):
    """All that a card or a rule can see and do. Its `view` is the player's, and up to date."""

    read_only = True

    view: BackPointer[View]

    @compiles_with_hashes(_choose)
    def choose(self, *labels: str) -> int:
        """Have the player pick one of up to ten labels, and return its index."""
        return _choose(self, _hashes(self, labels))

    @compiles_with_hashes(_offer)
    def offer(self, label: str) -> bool:
        """Return whether the player takes an offer. Where `instead` fits, that follows."""
        return _offer(self, _hashes(self, (label,)))

    @inlined
    def instead(self) -> None:
        """Take the place of the turn's action, of the drawn Nightmare, or of the penalty."""
        if _request_of(self).moment not in (ACTION, NIGHTMARE_DRAWN, PENALTY):
            raise ValueError("instead() is for the moments ACTION, NIGHTMARE_DRAWN and PENALTY")
        _ask_for(self, kinds.INSTEAD, 0)

    @property
    @inlined
    def card(self) -> int:
        """Return the card that has just been drawn, played, discarded or gained; or NO_CARD."""
        return _request_of(self).card

    @inlined
    def stay(self) -> None:
        """Have this card go to the table, and not to the discard pile."""
        request = _request_of(self)
        if request.moment != AS_A_CARD or is_location(request.card):
            raise ValueError("only the function that is marked @dream or @held can stay()")
        _ask_for(self, kinds.STAY, 0)

    @property
    @inlined
    def in_play(self) -> int:
        """Count this card's copies on the table."""
        return self.view.on_table[self.view._owner]

    @inlined
    def spend(self) -> bool:
        """Discard one of this card's copies from the table, and return whether there was one."""
        return _ask_for(self, kinds.SPEND, 0) != 0

    @property
    @inlined
    def counter(self) -> int:
        """Return the counter of this card or rule, which begins at 0."""
        return self.view.counters[self.view._owner]

    @inlined
    def add(self, steps: int) -> None:
        """Add to the counter, or with a negative number take from it."""
        if not -LARGEST_COUNT - self.counter <= steps <= LARGEST_COUNT - self.counter:
            raise ValueError(TOO_LARGE)
        _ask_for(self, kinds.ADD, steps)

    @inlined
    def complete(self) -> None:
        """End this rule or card: its triggers act no more, and if it is a goal, that is met."""
        _ask_for(self, kinds.COMPLETE, 0)

    @inlined
    def lose(self) -> None:
        """Lose the game, with the name of this card or rule as the cause."""
        _ask_for(self, kinds.LOSE, 0)

    @inlined
    def count(self, place: int, among: int = ANY) -> int:
        """Count the cards of a set in a place, as far as the player knows them."""
        if place in (TOP, BOTTOM) or not HAND <= place <= LABYRINTH:
            raise ValueError("look first, and count the cards SEEN")
        return moving.count_in(_request_of(self).view, place, among & ANY)

    @inlined
    def nightmare(self) -> None:
        """Have the player pay one penalty."""
        _ask_for(self, kinds.PAY_PENALTY, 0)

    @inlined
    def resolve_as_nightmare(self) -> None:
        """Treat this Dream as a Nightmare, with all that the expansions do about one."""
        _ask_for(self, kinds.AS_NIGHTMARE, 0)

    @inlined
    def prophecy(self) -> None:
        """Have the player make a Prophecy, as for a discarded Key."""
        _ask_for(self, kinds.PROPHESY, 0)

    @inlined
    def replace_hand(self) -> None:
        """Discard the hand, and draw a fresh one, whose Doors and Dreams go to Limbo."""
        _ask_for(self, kinds.REPLACE_HAND, 0)

    @inlined
    def shuffle(self) -> None:
        """Shuffle the deck. Limbo stays where it is."""
        _ask_for(self, kinds.SHUFFLE, 0)

    @inlined
    def look_at_top(self, count: int) -> int:
        """Show the next so many cards from the top, which stay there. Return the set of them."""
        return _look(self, kinds.LOOK_ABOVE, count)

    @inlined
    def look_at_bottom(self, count: int) -> int:
        """Show the next so many cards from the bottom, which stay there. Return the set of them."""
        return _look(self, kinds.LOOK_BELOW, count)

    @inlined
    def move(self, source: int, target: int, among: int = ANY, optional: bool = False) -> int:
        """Move one of a set of cards, which the player picks. Return it, or else NO_CARD."""
        _prepare_move(self, source, target, among, optional)
        return _ask_for(self, kinds.MOVE, 0)

    @inlined
    def move_all(self, source: int, target: int, among: int = ANY) -> int:
        """Move every card of a set, in an order that the player picks. Return how many moved."""
        _prepare_move(self, source, target, among, False)
        if source == DECK and target in (TOP, BOTTOM):
            raise ValueError("each search shuffles the deck, so only one card can go to its end")
        return _ask_for(self, kinds.MOVE_ALL, 0)


_request_of, as_effect = facade(Effect, EffectRequest)


@inlined
def parameter(effect: Effect, place: int) -> int:
    """Return the value of one of the running function's parameters."""
    return _request_of(effect).parameters[place]
