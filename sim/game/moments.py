"""At these moments the base rules call the expansions, which join one with `MODULE.at(moment)`.

Only the modules in play are called, in the order of `box.py`. A base game pays nothing.
"""

from sim.compiler import Combine, Row, hook, inlined
from sim.game.box import Table
from sim.game.state import LiveGame

# mypy: disable-error-code="empty-body"

event = hook(Combine.NOTHING, "table.rules")
# The first module to take up an offer ends it.
offer = hook(Combine.FIRST, "table.rules")
offer_last_first = hook(Combine.FIRST, "table.rules", last_first=True)
# The rest are given only the table, so they serve a policy's look-ahead too.
change, query = hook(Combine.NOTHING, "rules"), hook(Combine.FIRST, "rules")
union, total = hook(Combine.UNION, "rules"), hook(Combine.SUM, "rules")

NEVER = 1000  # as the actions that a goal takes
Parts = dict[str, list[str]]  # of a position in words, by title


@inlined
def always(table: Table) -> bool:
    """Return True, as the handler of a query that holds whenever its module is in play."""
    return True


# Set-up and the turn


@change
def prepare(table: Table) -> None:
    """Put out a module's fixed pieces, in plain Python, before any game."""


@event
def lay_out(game: LiveGame) -> None:
    """Deal out a module's random pieces, before the deck is shuffled."""


@offer
def deal_hands(game: LiveGame) -> bool:
    """Deal the first hands, in place of the usual fresh hand."""


@event
def after_set_up(game: LiveGame) -> None:
    """Act once the hands are dealt, and Limbo is shuffled back."""


@event
def start_turn(game: LiveGame) -> None:
    """Act once, before anything else in a turn."""


@event
def log_turn(game: LiveGame) -> None:
    """Add to what the log says as a turn begins."""


@event
def before_action(game: LiveGame) -> None:
    """Act before the turn's action, and again after each `extra_action`."""


@offer_last_first
def extra_action(game: LiveGame) -> bool:
    """Offer something that does not use up the turn's action."""


@offer_last_first
def other_action(game: LiveGame) -> bool:
    """Offer an action in place of a play or a discard."""


@event
def after_playing(game: LiveGame, card: int) -> None:
    """Act on a card that was played, once any series has had its Door."""


@event
def after_discarding(game: LiveGame, card: int) -> None:
    """Act on a card that was discarded as the action, before any Prophecy."""


@event
def before_refill(game: LiveGame) -> None:
    """Act between the action and the refill."""


@event
def end_turn(game: LiveGame) -> None:
    """Act after the refill, while Limbo is still as it is."""


@offer
def clear_limbo(game: LiveGame) -> bool:
    """Deal with Limbo, in place of shuffling it into the deck."""


@event
def after_turn(game: LiveGame) -> None:
    """Act once a turn is over."""


@query
def blocks_win(table: Table) -> bool:
    """Say whether a goal besides the Doors is still unmet."""


@query
def missed_goal(table: Table) -> int:
    """Return the ending that names such a goal, if the module has one for it."""


# The hand and the Labyrinth


@change
def after_taking(table: Table, card: int) -> None:
    """Follow up a card that may just have joined the hand."""


@change
def after_losing_hand(table: Table) -> None:
    """Follow up the loss of the whole hand."""


@union
def cards_beside_hand(table: Table) -> int:
    """Return the set of cards that can be used as if they were held."""


@event
def choose_copy(game: LiveGame, card: int) -> None:
    """Have the player say which copy of a card is about to be used."""


@event
def choose_held_copy(game: LiveGame, card: int) -> None:
    """Have the player say which copy to use, of a card that must come from the hand itself."""


@change
def assume_copy(table: Table, card: int) -> None:
    """Pick the copy of a card that a look-ahead is about to use."""


@query
def may_repeat_symbol(table: Table) -> bool:
    """Say whether a card may be laid on one of its own symbol."""


@query
def pay_to_repeat(table: Table) -> int:
    """Spend the card that lets a symbol repeat, and return it."""


@union
def barred_plays(table: Table) -> int:
    """Return the set of Locations that may not be laid now."""


@change
def after_laying(table: Table) -> None:
    """Correct the run, now that a card has been laid, before a series is looked for."""


@change
def take_back_last(table: Table) -> None:
    """Remove the Labyrinth's last card, which the caller puts somewhere, and correct the run."""


# Doors


@total
def more_doors_needed(table: Table, colour: int) -> int:
    """Return how many more Doors of a colour the player needs than usual, or fewer."""


@union
def barred_doors(table: Table) -> int:
    """Return the set of Doors that the player may not gain."""


@union
def doors_elsewhere(table: Table) -> int:
    """Return the set of Doors that a series can take from outside the deck."""


@query
def may_decline_door(table: Table) -> bool:
    """Say whether the player may turn down the Door of a series."""


@query
def may_ignore_colour(table: Table) -> bool:
    """Say whether a Key or a series may gain a Door of another colour."""


@query
def pay_to_ignore_colour(table: Table) -> int:
    """Spend the card that lets a Door's colour be ignored, and return it."""


@event
def before_door(game: LiveGame, door: int) -> None:
    """Act just before a Door is gained."""


@offer
def take_door_elsewhere(game: LiveGame, door: int) -> bool:
    """Offer to take the Door of a series from outside the deck."""


@change
def assume_door_elsewhere(table: Table, door: int) -> None:
    """Take a Door that the deck lacks from where it lies, for a look-ahead."""


@event
def after_search(game: LiveGame) -> None:
    """Act on a deck that has been searched, and is about to be shuffled."""


@offer
def after_failed_search(game: LiveGame) -> bool:
    """Offer to shuffle a deck in which a series has found no Door."""


@query
def refuses_door(table: Table, door: int) -> bool:
    """Say whether a Door that is being gained must go to Limbo, or else take note of it."""


@event
def after_refusing_door(game: LiveGame, door: int, source: int) -> None:
    """Act on a Door that went to Limbo in place of being gained."""


@change
def note_door(table: Table, door: int) -> None:
    """Take note of a Door that has just been gained, for `after_door`."""


@event
def after_door(game: LiveGame) -> None:
    """Act once a Door has been gained or refused, if the game goes on."""


@event
def before_losing_door(game: LiveGame, door: int) -> None:
    """Act just before a Door is given up."""


@change
def after_losing_door(table: Table, door: int) -> None:
    """Follow up a Door that was given up."""


# Dreams


@offer
def resolve_dream(game: LiveGame) -> bool:
    """Resolve the drawn card, if it is one of this module's Dreams."""


@offer
def avoid_nightmare(game: LiveGame) -> bool:
    """Offer to be rid of the drawn Nightmare with no penalty."""


@offer
def other_penalty(game: LiveGame) -> bool:
    """Offer a penalty in place of the usual ones."""


@offer
def after_penalty(game: LiveGame) -> bool:
    """Act on a Nightmare that has been paid for, and say whether that has disposed of it."""


# Looking ahead


@query
def look_earned(table: Table, card: int) -> int:
    """Return what is `pending` once a card has been discarded as the action, or 0."""


@query
def look_past(table: Table, decision: int, choice: int) -> bool:
    """Make a choice in one of this module's decisions, as far as `view.after` can."""


# What the network needs to know


@query
def shortlist(table: Table) -> int:
    """Return the options worth trying at one of this module's shortlisted decisions; 0 for all."""


@query
def defers(table: Table) -> bool:
    """Say whether a line passes at the open decision this time, though it does not always."""


@total
def dealt_cards_left(table: Table) -> int:
    """Count the deck's cards of those that set-up dealt. A view's counts include the undealt."""


@total
def goal_steps(table: Table) -> int:
    """Count the steps that a module's goal takes in all, for training to reward progress."""


@total
def goal_steps_done(table: Table) -> int:
    """Count those of them that have been taken."""


# What dooms a game, in plain Python. An answer may be too kind, but never too harsh.


@change
def list_cards_aside(table: Table, rows: list[Row]) -> None:
    """Add the counts of any cards that lie on a module's pieces, and may return to the deck."""


@total
def doors_by_other_means(table: Table, to_come: bytes) -> int:
    """Count the Doors that a module may yet bring about, and that the player's cards could not."""


@total
def actions_owed(table: Table, cards: bytes) -> int:
    """Count the actions that a module's goal still takes, given the cards held or to come."""


# Secrets


@query
def has_secrets(table: Table) -> bool:
    """Say whether the engine's table holds something that the player may not know."""


@query
def needs_own_view(table: Table) -> bool:
    """Say whether hiding the secrets cannot be undone, and so must be done on a copy."""


@event
def hide_secrets(game: LiveGame, table: Table) -> None:
    """Change a table to what the player knows of it."""


@event
def restore_secrets(game: LiveGame) -> None:
    """Undo `hide_secrets` on the engine's own table."""


@event
def gather_unseen(game: LiveGame, pool: Row) -> None:
    """Add to a pool the unseen cards that lie outside the stock, to be dealt afresh."""


@hook(Combine.NOTHING, "table.rules", last_first=True)
def deal_unseen(game: LiveGame, pool: Row) -> None:
    """Deal back from the pool what `gather_unseen` took from outside the deck."""


@event
def after_redeal(game: LiveGame) -> None:
    """Finish a fresh deal, from the new stock."""


# A real table


@hook(Combine.UNION, "table.rules")
def may_be_unseen(game: LiveGame, in_stock: int) -> int:
    """Return the set of further cards that the real deck may hold, given those of the stock."""


@event
def find_in_stock(game: LiveGame, card: int) -> None:
    """See to it that the stock holds a card which has shown in the real deck."""


@event
def before_search(game: LiveGame) -> None:
    """Make the deck's counts those of the real deck, whose every card is about to be seen."""


# Words, in plain Python


@change
def describe(table: Table, parts: Parts) -> None:
    """Add a module's pieces to the description of a position, under their titles."""


@change
def describe_counts(table: Table, parts: Parts) -> None:
    """Add what else a person at the table would want to know."""
