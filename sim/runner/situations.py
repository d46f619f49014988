"""Disagreements between two strategies, sorted by what the player could see.

A situation is one number: the decision, what each of the two does, and the Nightmares left.
"""

from typing import NamedTuple

from sim.compiler import inlined
from sim.game import moves
from sim.game.base import (
    DISCARD_CARD,
    OPEN_DOOR,
    PAY_NIGHTMARE,
    PLAY_CARD,
    PROPHECY_DISCARD,
    PROPHECY_ORDER,
)
from sim.game.box import DECISIONS, Table
from sim.game.cards import (
    KINDS,
    NEW_HAND,
    NIGHTMARE,
    PASS,
    REVEAL,
    SYMBOL_NAMES,
    WILD,
    colour_of,
    is_in,
    name,
    symbol_of,
)
from sim.game.state import choice_at

# What a card's colour means to the player.
PLAIN, NEEDED, FINISHED, OF_THE_RUN, COMPLETING, ABANDONING = range(6)
ROLES = 8
DEEDS = KINDS * ROLES
BAND_STARTS = (0, 4, 7)  # in Nightmares left
BANDS = len(BAND_STARTS)
NAMES_NO_CARDS = sum(bool(one.words) << number for number, one in enumerate(DECISIONS))

NOUNS = (*(f"a {word.title()}" for word in SYMBOL_NAMES), "a Tower")
OF_A_COLOUR = {
    NEEDED: "{} of a needed colour",
    FINISHED: "{} of a finished colour",
    OF_THE_RUN: "{} of the run's colour",
}
PLAYS = {
    PLAIN: "plays {}",
    NEEDED: "starts a run with {}",
    FINISHED: "plays {} of a finished colour",
    OF_THE_RUN: "continues the run with {}",
    COMPLETING: "completes a series with {}",
    ABANDONING: "abandons the run to play {}",
}
VERBS = {
    DISCARD_CARD: "discards {}",
    PROPHECY_DISCARD: "discards {}",
    PROPHECY_ORDER: "draws {} sooner",
    PAY_NIGHTMARE: "pays with {}",
    OPEN_DOOR: "opens the Door with {}",
}
OPENINGS = {PROPHECY_DISCARD: "in a Prophecy, ", PROPHECY_ORDER: "after a Prophecy, "}
PASSES = {PLAY_CARD: "discards", OPEN_DOOR: "leaves the Door shut"}
PENALTY_NOUNS = {REVEAL: "a reveal", NEW_HAND: "the hand"}


@inlined
def situation(table: Table, option: int, other_option: int) -> int:
    """Return the number for two options of a table's open decision."""
    ours, theirs = (
        deed(table, choice_at(table, option)),
        deed(table, choice_at(table, other_option)),
    )
    if table.decision > DISCARD_CARD and ours // ROLES != theirs // ROLES:
        ours, theirs = ours - ours % ROLES, theirs - theirs % ROLES  # the kinds of card say enough
    nightmares = table.deck[NIGHTMARE] + table.limbo[NIGHTMARE]
    band = (nightmares >= BAND_STARTS[1]) + (nightmares >= BAND_STARTS[2])
    return ((table.decision * DEEDS + ours) * DEEDS + theirs) * BANDS + band


@inlined
def deed(table: Table, choice: int) -> int:
    """Return a choice without its colour, as its symbol and the colour's role."""
    if is_in(table.decision, NAMES_NO_CARDS) or choice >= NIGHTMARE:
        return choice * ROLES
    return symbol_of(choice) * ROLES + _role(table, colour_of(choice))


@inlined
def _role(table: Table, colour: int) -> int:
    if colour == WILD:
        return PLAIN
    is_needed, is_play = moves.doors_needed(table, colour) > 0, table.decision == PLAY_CARD
    if table.run and moves.doors_needed(table, table.run_colour) > 0:
        if colour == table.run_colour:
            is_last = table.run + 1 == table.rules.series_length
            return COMPLETING if is_play and is_last else OF_THE_RUN
        if is_play:
            return ABANDONING
    return NEEDED if is_needed else FINISHED


class Disagreement(NamedTuple):
    """A situation without its band of Nightmares."""

    decision: int
    ours: int
    theirs: int

    @classmethod
    def of(cls, its_situation: int) -> "Disagreement":
        """Return the one that a situation's number holds."""
        decision, deeds = divmod(its_situation // BANDS, DEEDS * DEEDS)
        return cls(decision, *divmod(deeds, DEEDS))

    def words(self, first_band: int, last_band: int) -> str:
        """Describe it, as in "pays with a Key where the other pays with the hand"."""
        contrast = f" where the other {phrase(self.decision, *divmod(self.theirs, ROLES))}"
        if self.ours == self.theirs:
            contrast = " but not the one that the other does"
        ours = opening(self.decision) + phrase(self.decision, *divmod(self.ours, ROLES))
        return f"{ours}{contrast}{_band_words(first_band, last_band)}"


def opening(decision: int) -> str:
    """Return the words that name a decision before a deed, if the deed does not show it."""
    usual = "" if decision in PASSES or decision in VERBS else f"at '{DECISIONS[decision].name}', "
    return OPENINGS.get(decision, usual)


def phrase(decision: int, kind: int | None, role: int) -> str:
    """Describe a deed, as in "pays with a Key". With no kind, it is about any card."""
    if kind is None:
        noun = "a card"
    elif kind == PASS:
        return PASSES.get(decision, "passes")
    elif DECISIONS[decision].words:
        return f"picks {DECISIONS[decision].word(kind)}"
    else:
        noun = NOUNS[kind] if kind < len(NOUNS) else PENALTY_NOUNS.get(kind) or _named(kind)
    if decision == PLAY_CARD:
        return PLAYS[role].format(noun)
    return VERBS.get(decision, "picks {}").format(OF_A_COLOUR.get(role, "{}").format(noun))


def _named(choice: int) -> str:
    word = name(choice).title()
    return "to go ahead" if word == "Accept" else f"{'an' if word[0] in 'AEIOU' else 'a'} {word}"


def _band_words(first: int, last: int) -> str:
    if last == BANDS - 1:
        return f", {BAND_STARTS[first]} or more Nightmares left" if first else ""
    most = BAND_STARTS[last + 1] - 1
    span = f"{BAND_STARTS[first]} to {most}" if first else f"{most} or fewer"
    return f", {span} Nightmares left"
