"""The weight of each term of `expert`'s score, in hundredths of a Door."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from sim.policy import Parameters, Rules, numbers, parameter
from strategies.expert.holdings import SIZE, tabulate

TUNINGS = tomllib.loads(Path(__file__).with_name("tunings.toml").read_text())

coop = partial(parameter, module="coop")
glyphs = partial(parameter, module="glyphs")
crossroads = partial(parameter, module="crossroads")
towers = partial(parameter, module="towers")
book = partial(parameter, module="book")
premonitions = partial(parameter, module="premonitions")
oniverse = partial(parameter, module="oniverse")
dreamcatchers = partial(parameter, module="dreamcatchers")
incubus = partial(parameter, module="incubus")


class ModuleWeights(Parameters):
    """Weights that count only while their module is in play. `tunings.toml` tunes them."""

    partner_wants: float = coop(12, -20, 60, "A shared card that the partner can use")
    partner_run: float = coop(25, -20, 100, "A shared card that continues the partner's run")
    partner_match: float = coop(10, -20, 60, "A card that pairs with one of its holder's")
    partner_later: float = coop(
        0.4, -0.3, 1.2, "How much of that counts for a card still to be passed"
    )
    shared_key: float = coop(0, -50, 50, "A Key that both players can reach")
    shared_mine: float = coop(
        3, -30, 40, "Cost of a card that the player needs lying where it can be taken"
    )
    swap_for_partner: float = coop(
        1.0, 0, 3, "In a swap, how much the partner's gain counts against one's own"
    )
    swap_key: float = coop(15, -60, 80, "In a swap or the draft, a Key kept to oneself")
    spend_shared: float = coop(
        10, -40, 80, "Spend one's own copy if the shared one is worth this to the partner"
    )

    glyph_held: float = glyphs(15, -40, 100, "A Glyph in hand")
    glyph_left: float = glyphs(8, -20, 60, "A Glyph in the deck")
    incantation_due: float = glyphs(0, -80, 100, "An Incantation")
    incantation_hit: float = glyphs(
        200, 0, 500, "An Incantation, times its chance of showing a Door"
    )

    crossroad_held: float = crossroads(25, -30, 100, "A Crossroad in hand")
    crossroad_left: float = crossroads(10, -20, 60, "A Crossroad in the deck")
    crossroad_run: float = crossroads(
        30, -40, 120, "A run of one Crossroad, which any colour continues"
    )
    dead_end_held: float = crossroads(15, -20, 80, "Cost of a Dead End in hand")
    dead_end_crowd: float = crossroads(5, -10, 30, "Cost of Dead Ends in hand, by their square")
    dead_end_left: float = crossroads(8, -20, 50, "Cost of a Dead End in the deck")
    escape_bonus: float = crossroads(
        0, -80, 80, "An Escape, apart from the position that it leaves"
    )

    one_tower: float = towers(50, -40, 200, "A row that ends in one Tower of the set")
    two_towers: float = towers(130, 0, 400, "A row that ends in two Towers of the set")
    three_towers: float = towers(240, 50, 600, "A row that ends in three Towers of the set")
    four_towers: float = towers(450, 150, 900, "The whole set")
    tower_fits: float = towers(
        40, -20, 160, "Each Tower in hand that can be added to the set in turn"
    )
    tower_held: float = towers(15, -30, 100, "A missing colour's Tower in hand")
    tower_outs: float = towers(8, -10, 50, "Each Tower in the deck that would fit next")
    tower_stuck: float = towers(80, -20, 400, "Cost if no Tower that is left fits next")
    few_towers: float = towers(60, 0, 400, "Cost of few Towers being left of a missing colour")
    tower_exposed: float = towers(
        30, -100, 400, "Cost of an unfinished row, times the share of Nightmares"
    )
    tower_look: float = towers(10, -40, 80, "The look that a discarded Tower gives")

    second_goal: float = book(
        0.25, 0, 1, "The discount on cards of the colour of the Goal after next"
    )
    later_goal: float = book(0.5, 0, 1.2, "The discount on cards of any later Goal's colour")
    planning_relief: float = book(
        0.5, 0, 1, "How much of those discounts a payable Parallel Planning lifts"
    )
    door_by_planning: float = book(
        170, 0, 450, "A Door out of turn, when Parallel Planning can be paid"
    )
    spell_fund: float = book(3, -5, 20, "Each discard, up to the price of two Plannings")
    planning_ready: float = book(15, -30, 100, "Enough discards for Parallel Planning")
    punish_reserve: float = book(7, 0, 30, "Discards to keep after a Powerful Punishment")
    punish_above: float = book(
        70, 0, 300, "Punish a Nightmare whose penalty would cost more than this"
    )
    paradox_above: float = book(30, 5, 60, "Cast Paradoxical Prophecy with more discards than this")
    swap_far: float = book(
        0.0, -1, 1, "Above 0, swap with the last Goal of the colour; else with the first"
    )

    harm_two_red: float = premonitions(90, -50, 400, "Cost of losing the deck's red Locations")
    harm_two_blue: float = premonitions(80, -50, 400, "Cost of losing two Keys")
    harm_two_green: float = premonitions(50, -50, 400, "Cost of a Nightmare coming back")
    harm_two_brown: float = premonitions(120, -50, 400, "Cost of losing any Door")
    harm_a_pair: float = premonitions(120, -50, 400, "Cost of losing one of a pair of Doors")
    harm_three_doors: float = premonitions(
        110, -50, 400, "Cost of losing the hand, and one more Premonition"
    )
    harm_every_colour: float = premonitions(50, -50, 400, "Cost of losing the deck's Happy Dreams")
    harm_five_doors: float = premonitions(130, -50, 400, "Cost of two more Premonitions")
    harm_now: float = premonitions(
        0.3, -0.2, 1.2, "How much of a harm counts against the Door that sets it off"
    )
    red_at_stake: float = premonitions(
        3, -5, 25, "Cost of each red Location that a second red Door would discard"
    )
    happy_left: float = premonitions(30, -20, 150, "A Happy Dream in the deck")
    foresee: float = premonitions(
        30, -50, 250, "Seeing seven cards, against banishing a Premonition"
    )
    foresee_hit: float = premonitions(400, 0, 1200, "The same, times the share of Nightmares")
    fetch_door: float = premonitions(130, 0, 350, "Fetching a Door that a Key in hand opens")
    fetch_card: float = premonitions(50, -50, 250, "Fetching any other card")

    architect: float = oniverse(30, -40, 150, "A rallied Architect")
    cyclobot: float = oniverse(70, -40, 200, "A rallied Cyclobot")
    squirrel_spies: float = oniverse(20, -40, 150, "Rallied Squirrel Spies")
    harpoon_hunter: float = oniverse(60, -40, 200, "A rallied Harpoon Hunter")
    hammer_bird: float = oniverse(0, -40, 100, "A rallied Hammer Bird")
    chromatic_chaos: float = oniverse(60, -40, 200, "A rallied Chromatic Chaos")
    mirror: float = oniverse(40, -40, 150, "A rallied Mirror")
    treasure_keeper: float = oniverse(10, -40, 150, "A rallied Treasure Keeper")
    oniverse_door_held: float = oniverse(
        -40, -120, 100, "Holding the Oniverse Door, which is the easiest to gain"
    )
    harpoon_above: float = oniverse(
        0.12, 0, 0.4, "Use a Harpoon Hunter when the share of Nightmares is above this"
    )
    trade_above: float = oniverse(
        20, 0, 100, "Use a Cyclobot for a card that is better by this much"
    )
    mirror_above: float = oniverse(
        60, 0, 250, "Use a Mirror when the penalty would cost more than this"
    )
    store_above: float = oniverse(1.5, 0, 5, "Store a Key when the hand has more than this many")

    top_dream: float = dreamcatchers(20, -60, 120, "A Lost Dream known to be next")
    dream_caught: float = dreamcatchers(60, -20, 300, "A Lost Dream on a catcher, or about to be")
    catcher_empty: float = dreamcatchers(20, -20, 120, "Each empty catcher")
    catchers_full: float = dreamcatchers(50, -20, 300, "Cost of having no empty catcher")
    overload: float = dreamcatchers(100, -50, 500, "Cost of an overload at the end of this turn")
    door_caught: float = dreamcatchers(
        10, -50, 100, "Cost of a Door on a catcher, where no Key can open it"
    )
    free_bonus: float = dreamcatchers(0, -80, 80, "Freeing a catcher, apart from what that changes")
    free_nightmare: float = dreamcatchers(
        40, -20, 150, "Cost of each Nightmare that a freed catcher lets out"
    )
    failsafe_cost: float = dreamcatchers(50, -20, 250, "Cost of spending a Failsafe Book")

    incubus_above: float = incubus(
        80, 0, 300, "Use the Incubus when the penalty would cost more than this"
    )
    incubus_patience: float = incubus(
        4, -10, 30, "How much that rises for each Nightmare still to come"
    )
    charge_worth: float = incubus(40, -100, 250, "A charged Incubus")
    charge_hit: float = incubus(200, -200, 900, "The same, times the share of Nightmares")


class TermWeights(ModuleWeights):
    """The base game's weights, as CMA-ES found them, together with the modules' own."""

    # Doors
    lopsided: float = parameter(49.65, -30, 90, "Cost of a colour that needs several more Doors")
    colour_done: float = parameter(-2.007, -50, 80, "A colour that needs no more Doors")

    # The run that ends the Labyrinth
    run_begun: float = parameter(5.372, -20, 60, "Each card of a run in a needed colour")
    run_nearly: float = parameter(28.85, -20, 80, "A run that is one card short")
    run_next: float = parameter(35.47, -20, 80, "A Sun or Moon in hand that continues the run")
    run_ready: float = parameter(66.57, -20, 130, "The hand can finish the run without a Key")
    run_ready_by_key: float = parameter(22.75, -20, 80, "The hand can finish the run with a Key")
    run_outs: float = parameter(
        95.96, -50, 250, "The share of the deck that would continue the run"
    )
    run_urgent: float = parameter(3.434, -20, 40, "A run in a colour that needs several Doors")
    sun_last: float = parameter(-24.71, -30, 30, "No run, and the last card bars a Sun")
    moon_last: float = parameter(-6.807, -30, 30, "No run, and the last card bars a Moon")

    # The hand, in colours that are still needed
    sun_held: float = parameter(0.5844, -20, 40, "The first Sun of a colour")
    second_sun: float = parameter(-6.471, -20, 40, "The second Sun of a colour")
    moon_held: float = parameter(9.529, -20, 50, "The first Moon of a colour")
    second_moon: float = parameter(-0.9886, -20, 50, "The second Moon of a colour")
    pair_held: float = parameter(17.95, -20, 60, "A Sun and a Moon of one colour")
    series_held: float = parameter(28.66, -20, 80, "A whole series in Suns and Moons")
    series_by_key: float = parameter(7.743, -20, 60, "A whole series, counting a Key")
    series_blocked: float = parameter(13.68, -20, 40, "Cost if the last symbol bars its first card")
    urgent_card: float = parameter(2.917, -15, 25, "A card of a colour that needs several Doors")
    spacer: float = parameter(2.09, -15, 25, "A finished colour's Moon, to play between two Suns")

    # Keys
    key_held: float = parameter(70.02, -20, 140, "Each Key in hand")
    key_guard: float = parameter(-19.73, -100, 400, "A Key in hand, times the share of Nightmares")
    key_crowd: float = parameter(2.82, -10, 30, "Cost of Keys crowding the hand, by their square")
    key_for_door: float = parameter(
        352.9, -100, 900, "A Key, times the share of Doors that it opens"
    )
    key_spare: float = parameter(-2.569, -30, 60, "Cost of each Key beyond the Nightmares left")

    # What is left to draw
    few_cards: float = parameter(644, 0, 1500, "Cost of few Locations for each Door still needed")
    few_moons: float = parameter(131.7, 0, 600, "Cost of few Moons for each Door still needed")
    key_as_card: float = parameter(4.325, 0, 7, "How many Locations a Key counts as in those")
    key_as_moon: float = parameter(2.332, 0, 4, "How many Moons a Key counts as in those")
    held_as_card: float = parameter(
        0.8132, 0.3, 3, "How many cards in the deck one in hand counts as"
    )
    cards_floor: float = parameter(0.789, 0.1, 8, "Softens few_cards as the supply nears nothing")
    moons_floor: float = parameter(0.2705, 0.1, 5, "Softens few_moons as the supply nears nothing")
    card_left: float = parameter(32.24, -10, 70, "Each Location in the deck or the hand")
    key_left: float = parameter(18.34, -10, 60, "Each Key in the deck")
    nightmare_left: float = parameter(33.41, 0, 100, "Cost of each Nightmare still to come")
    short_of_time: float = parameter(106.3, 0, 1500, "Cost of a short deck for each Door needed")

    # Cards about to be turned up
    prophecy_due: float = parameter(-9.857, -40, 80, "A Prophecy")
    prophecy_hit: float = parameter(248.8, -100, 400, "A Prophecy, times the share of Nightmares")
    reveal_due: float = parameter(-43.04, -80, 80, "A reveal, apart from the cards that it costs")
    new_hand_due: float = parameter(3.861, -50, 150, "A fresh hand")
    new_hand_useful: float = parameter(70.4, -50, 150, "A fresh hand, by the share of useful cards")
    empty_place: float = parameter(0.1556, -20, 50, "Each place in the hand that a draw will fill")
    top_nightmare: float = parameter(41.24, -30, 80, "Cost of a Nightmare known to be next")
    top_door: float = parameter(73.8, -30, 120, "A known Door that a Key in hand will open")
    top_locked_door: float = parameter(-9.638, -40, 40, "A known Door that no Key in hand opens")
    top_key: float = parameter(5.145, -30, 80, "A known Key")
    top_run: float = parameter(20.14, -30, 80, "A known card that continues the run")
    top_match: float = parameter(31.74, -30, 60, "A known card that pairs with one in hand")
    top_needed: float = parameter(-0.8934, -30, 60, "A known card of a needed colour")
    top_fade: float = parameter(0.6217, 0.1, 0.99, "How much less each deeper known card counts")

    if TYPE_CHECKING:
        holdings: Sequence[float]
    else:
        holdings: numbers(SIZE, float)

    @classmethod
    def tunings(cls) -> Mapping[str, Mapping[str, float]]:
        """Return the values that replace the defaults under each module."""
        return TUNINGS

    def tabulate(self, rules: Rules) -> Mapping[str, ArrayLike]:
        """Return the table of holdings for these weights and this length of series."""
        return {"holdings": tabulate(self, rules["series_length"])}
