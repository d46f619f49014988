"""What the expansions add to a score. A base game compiles none of it."""

from sim.policy import (
    COLOURS,
    DOOR,
    DOORS,
    GLYPH,
    KEY,
    MOON,
    NIGHTMARE,
    RED,
    SUN,
    TOWER,
    WILD,
    View,
    card_of,
    colour,
    each,
    is_in,
    is_location,
    symbol,
)
from sim.policy.expansions import (
    ARCHITECT,
    CROSSROADS,
    DEAD_END,
    DENIZENS,
    GLYPHS,
    HAPPY_DREAM,
    HARD,
    INCANTATION_DUE,
    LOST_DREAM,
    ONIVERSE_DOOR,
    PLANNING,
    TWO_RED,
    expansion,
)
from strategies.expert.towers import tower_terms
from strategies.expert.weights import TermWeights

LOSS = -1e5
INCANTATION_CARDS, ALL_DENIZENS = 5, 16


@expansion
def has_expansions(view: View) -> bool:
    """Return whether any expansion, or co-op, is in play."""
    rules = view.rules
    graded = rules.crossroads + rules.towers + rules.book + rules.dreamcatchers + rules.incubus
    return graded + rules.coop + rules.glyphs + rules.premonitions + rules.oniverse > 0


@expansion
def terms(view: View, per_card: float, w: TermWeights) -> float:
    """Return the sum of the terms of the modules in play."""
    rules, score = view.rules, 0.0
    if rules.coop:
        score += coop_terms(view, w)
    if rules.glyphs:
        score += glyph_terms(view, per_card, w)
    if rules.crossroads:
        score += crossroad_terms(view, w)
    if rules.towers:
        score += tower_terms(view, per_card, w)
    if rules.book:
        score += book_terms(view, w)
    if rules.premonitions:
        score += premonition_terms(view, w)
    if rules.oniverse:
        score += oniverse_terms(view, w)
    if rules.dreamcatchers:
        score += catcher_terms(view, w)
    return score


@expansion
def like_moons(view: View, colour: int) -> int:
    """Count the other cards in hand that can stand between two Suns of a colour."""
    return view.hand[card_of(colour, GLYPH)] + wild_for_run(view, colour, MOON)


@expansion
def like_suns(view: View, colour: int) -> int:
    """Count the other cards in hand that can stand as a Sun in a colour's run."""
    return wild_for_run(view, colour, SUN)


def wild_for_run(view: View, card_colour: int, symbol: int) -> bool:
    """Return whether a Crossroad of this symbol is held, and can continue this colour's run."""
    if not view.hand[card_of(WILD, symbol)] or view.run == 0 or view.run_colour != card_colour:
        return False
    for place in range(1, view.run + 1):
        if colour(view.labyrinth[-place]) == WILD:
            return False
    return view.last_symbol != symbol and (view.rules.crossroads != HARD or view.run == 1)


@expansion
def moons_to_come(view: View, colour: int) -> int:
    """Count the other cards in the deck that can stand between two Suns of a colour."""
    return view.deck[card_of(colour, GLYPH)]


@expansion
def spare_door(view: View, needed: int) -> int:
    """Return 1 if a finished colour can still gain the Oniverse Door."""
    return view.doors_needed(WILD) * (needed == 0)


@expansion
def partners_need(view: View, colour: int) -> bool:
    """Return whether the partner, in co-op, still lacks this colour's Door."""
    return view.rules.coop > 0 and view.partner.doors[colour] == 0


@expansion
def idle_cards(view: View) -> int:
    """Count the expansions' cards in the deck that give no turn."""
    idle = view.deck[LOST_DREAM] + view.deck[HAPPY_DREAM] + view.deck[DEAD_END]
    unseen_denizens = in_deck(view, DENIZENS) if view.rules.oniverse else 0
    denizens = max(unseen_denizens - ALL_DENIZENS + view.rules.denizens, 0)
    return idle + view.deck[ONIVERSE_DOOR] + denizens


def in_deck(view: View, cards: int) -> int:
    """Return how many cards of a set the deck holds, counting every copy."""
    total = 0
    for card in each(cards):
        total += view.deck[card]
    return total


@expansion
def out_of_turn(view: View, colour: int, worth: float, w: TermWeights) -> float:
    """Return the part of a colour's worth that is lost while the Goals call for another."""
    if not view.rules.book or view.next_goal in (colour, WILD) or not view.doors_needed(colour):
        return 0.0
    later = view.open_goals & (view.open_goals - 1)
    is_second = False
    for place in each(later & -later):
        is_second = view.goals[place] == colour
    discount = w.second_goal if is_second else w.later_goal
    return worth * discount * (1 - w.planning_relief * can_plan(view))


@expansion
def next_card(view: View, card: int, w: TermWeights) -> float:
    """Return what it is worth to draw one of the expansions' cards next."""
    if card == ONIVERSE_DOOR:
        return w.top_door if view.keys_in_hand else w.top_locked_door
    if symbol(card) == TOWER:
        return 0.0 if view.has_tower_set else w.tower_held
    if is_in(card, DENIZENS):
        return denizen_worth(card, w) / 2
    if is_in(card, CROSSROADS):
        return w.crossroad_held
    if card == LOST_DREAM:
        return w.top_dream
    return w.happy_left * (card == HAPPY_DREAM) - w.dead_end_held * (card == DEAD_END)


def worth_to_partner(view: View, card: int, w: TermWeights) -> float:
    """Return what a card would do for the partner's run and hand, in a colour that they need."""
    partner, card_colour = view.partner, colour(card)
    if not is_location(card) or card_colour == WILD or partner.doors[card_colour]:
        return 0.0
    continues = partner.run > 0 and partner.run_colour == card_colour
    other = card_of(card_colour, MOON if symbol(card) == SUN else SUN)
    pairs = partner.hand[other] + view.shared[other] > 0
    score = w.partner_wants + w.partner_match * pairs
    return score + w.partner_run * (continues and symbol(card) != partner.last_symbol) * partner.run


def coop_terms(view: View, w: TermWeights) -> float:
    """Return what the cards held are worth to the partner, shared now or passed on later."""
    score = 0.0
    for card in each(view.held):
        if view.shared[card]:
            score += worth_to_partner(view, card, w) + w.shared_key * (symbol(card) == KEY)
            score -= w.shared_mine * (view.doors_needed(colour(card)) > 0)
        else:
            score += w.partner_later * worth_to_partner(view, card, w)
    return score


def glyph_terms(view: View, per_card: float, w: TermWeights) -> float:
    """Score the Glyphs in hand and in the deck, and an Incantation that is due."""
    score = 0.0
    for glyph in each(GLYPHS):
        score += w.glyph_held * view.hand[glyph] + w.glyph_left * view.deck[glyph]
    if view.pending == INCANTATION_DUE:
        score += w.incantation_due + w.incantation_hit * chance_of_door(view, per_card)
    return score


def chance_of_door(view: View, per_card: float) -> float:
    """Return about how likely an Incantation is to show a Door."""
    known = min(len(view.top), INCANTATION_CARDS)
    for place in range(known):
        if symbol(view.top[place]) == DOOR:
            return 1.0
    missing = 1.0
    for _ in range(INCANTATION_CARDS - known):
        missing *= 1 - per_card * in_deck(view, DOORS)
    return 1 - missing


def crossroad_terms(view: View, w: TermWeights) -> float:
    """Score the Crossroads in the run, hand and deck, less the cost of the Dead Ends."""
    score = w.crossroad_run * (view.run > 0 and view.run_colour == WILD)
    for card in each(CROSSROADS):
        score += w.crossroad_held * view.hand[card] + w.crossroad_left * view.deck[card]
    held, to_come = view.hand[DEAD_END], view.deck[DEAD_END] + view.limbo[DEAD_END]
    return score - (w.dead_end_held + w.dead_end_crowd * held) * held - w.dead_end_left * to_come


def can_plan(view: View) -> bool:
    """Return whether there are enough discards to pay for Parallel Planning."""
    return view.discard_count >= view.spell_cost(PLANNING)


def book_terms(view: View, w: TermWeights) -> float:
    """Score the discards as a fund for spells, and a Door out of turn that one could save."""
    fund = w.spell_fund * min(view.discard_count, 2 * view.spell_cost(PLANNING))
    return fund + can_plan(view) * (w.planning_ready + w.door_by_planning * view.missed_goal)


def harm(view: View, premonition: int, w: TermWeights) -> float:
    """Return what it would cost to suffer a Premonition."""
    by_colour = w.harm_two_red, w.harm_two_blue, w.harm_two_green, w.harm_two_brown
    others = w.harm_a_pair, w.harm_three_doors, w.harm_every_colour, w.harm_five_doors
    cost = (
        by_colour[premonition] if premonition < len(COLOURS) else others[premonition - len(COLOURS)]
    )
    return cost + w.red_at_stake * view.in_deck(RED) * (premonition == TWO_RED)


def premonition_terms(view: View, w: TermWeights) -> float:
    """Score the Happy Dreams to come, less the harm of the Premonitions that are due."""
    score = w.happy_left * (view.deck[HAPPY_DREAM] + view.limbo[HAPPY_DREAM])
    for premonition in each(view.premonitions_due):
        score -= w.harm_now * harm(view, premonition, w)
    return score


def denizen_worth(denizen: int, w: TermWeights) -> float:
    """Return the weight for having this Denizen rallied."""
    first = w.architect, w.cyclobot, w.squirrel_spies, w.harpoon_hunter
    second = w.hammer_bird, w.chromatic_chaos, w.mirror, w.treasure_keeper
    return (first + second)[denizen - ARCHITECT]


def oniverse_terms(view: View, w: TermWeights) -> float:
    """Score the Oniverse Door, the rallied Denizens and the stored cards."""
    score = w.oniverse_door_held * view.doors[WILD] + LOSS * view.discards[ONIVERSE_DOOR]
    for denizen in each(DENIZENS):
        score += denizen_worth(denizen, w) * view.rallied(denizen)
    return score + w.key_held * len(view.side.stored)


def empty_catchers(view: View) -> int:
    """Return how many of the catchers that are left hold nothing."""
    empty = 0
    for number in range(view.catchers_left):
        empty += view.catchers[number].size == 0
    return empty


def room_worth(empty: int, w: TermWeights) -> float:
    """Return what it is worth to have so many empty catchers; having none is a cost."""
    return w.catcher_empty * empty - w.catchers_full * (empty == 0)


def catcher_terms(view: View, w: TermWeights) -> float:
    """Score the Lost Dreams and Doors caught, and the room left, once Limbo is caught too."""
    if view.discards[LOST_DREAM]:
        return LOSS
    doors_in_limbo = doors_caught = 0
    for door in each(DOORS):
        doors_in_limbo += view.limbo[door]
        for number in range(view.catchers_left):
            doors_caught += view.catchers[number].cards[door]
    has_limbo = doors_in_limbo + view.limbo[LOST_DREAM] + view.limbo[NIGHTMARE] > 0
    empty = empty_catchers(view) - has_limbo
    if empty < 0:
        return (
            LOSS if view.catchers_left == 1 else room_worth(view.catchers_left - 1, w) - w.overload
        )
    dreams = view.limbo[LOST_DREAM] - view.dreams_missing + view.rules.lost_dreams
    score = w.dream_caught * dreams
    return score + room_worth(empty, w) - w.door_caught * (doors_caught + doors_in_limbo)
