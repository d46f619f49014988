"""The weight of each term in `expert`'s score, in hundredths of a Door, as CMA-ES found it."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from sim.policy import Rules, numbers, parameter
from strategies.expert.holdings import SIZE, tabulate
from strategies.expert.module_weights import ModuleWeights

TUNINGS = tomllib.loads(Path(__file__).with_name("tunings.toml").read_text())


class Weights(ModuleWeights):
    """Every parameter of `expert`: those of the base game, with the modules' own."""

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
        """The values that replace the defaults under each module."""
        return TUNINGS

    def tabulate(self, rules: Rules) -> Mapping[str, ArrayLike]:
        """The table of holdings for these weights and this length of series."""
        return {"holdings": tabulate(self, rules["series_length"])}
