"""The weight of each term in `expert`'s score, in hundredths of a Door."""

import tomllib
from collections.abc import Mapping
from pathlib import Path

from numpy.typing import ArrayLike

from sim.policy import Rules, numbers, parameter
from strategies.expert.holdings import SIZE, tabulate
from strategies.expert.module_weights import ModuleWeights

TUNINGS = tomllib.loads(Path(__file__).with_name("tunings.toml").read_text())


class Weights(ModuleWeights):
    # Doors
    lopsided: float = parameter(40.4, -30, 90, "Cost of a colour that needs several more Doors")
    colour_done: float = parameter(-9.3, -50, 80, "A colour that needs no more Doors")

    # The run that ends the Labyrinth
    run_begun: float = parameter(1.04, -20, 60, "Each card of a run in a needed colour")
    run_nearly: float = parameter(32.9, -20, 80, "A run that is one card short")
    run_next: float = parameter(25.5, -20, 80, "A Sun or Moon in hand that continues the run")
    run_ready: float = parameter(66.7, -20, 130, "The hand can finish the run without a Key")
    run_ready_by_key: float = parameter(21, -20, 80, "The hand can finish the run with a Key")
    run_outs: float = parameter(82.6, -50, 250, "The share of the deck that would continue the run")
    run_urgent: float = parameter(5.4, -20, 40, "A run in a colour that needs several Doors")
    sun_last: float = parameter(-17.5, -30, 30, "No run, and the last card bars a Sun")
    moon_last: float = parameter(-3.5, -30, 30, "No run, and the last card bars a Moon")

    # The hand, in colours that are still needed
    sun_held: float = parameter(1.1, -20, 40, "The first Sun of a colour")
    second_sun: float = parameter(-4.92, -20, 40, "The second Sun of a colour")
    moon_held: float = parameter(3.49, -20, 50, "The first Moon of a colour")
    second_moon: float = parameter(-2.28, -20, 50, "The second Moon of a colour")
    pair_held: float = parameter(11.8, -20, 60, "A Sun and a Moon of one colour")
    series_held: float = parameter(18.6, -20, 80, "A whole series in Suns and Moons")
    series_by_key: float = parameter(11.7, -20, 60, "A whole series, counting a Key")
    series_blocked: float = parameter(14, -20, 40, "Cost if the last symbol bars its first card")
    urgent_card: float = parameter(2.84, -15, 25, "A card of a colour that needs several Doors")
    spacer: float = parameter(1.49, -15, 25, "A finished colour's Moon, to play between two Suns")

    # Keys
    key_held: float = parameter(64, -20, 140, "Each Key in hand")
    key_guard: float = parameter(-21, -100, 400, "A Key in hand, times the share of Nightmares")
    key_crowd: float = parameter(1.92, -10, 30, "Cost of Keys crowding the hand, by their square")
    key_for_door: float = parameter(291, -100, 900, "A Key, times the share of Doors that it opens")
    key_spare: float = parameter(-15.7, -30, 60, "Each Key beyond the Nightmares that are left")

    # What is left to draw
    few_cards: float = parameter(563, 0, 1500, "Cost of few Locations for each Door still needed")
    few_moons: float = parameter(201, 0, 600, "Cost of few Moons for each Door still needed")
    key_as_card: float = parameter(3.8, 0, 7, "How many Locations a Key counts as in those")
    key_as_moon: float = parameter(1.94, 0, 4, "How many Moons a Key counts as in those")
    held_as_card: float = parameter(1, 0.3, 3, "How many cards in the deck one in hand counts as")
    cards_floor: float = parameter(0.368, 0.1, 8, "Softens few_cards as the supply nears nothing")
    moons_floor: float = parameter(0.787, 0.1, 5, "Softens few_moons as the supply nears nothing")
    card_left: float = parameter(27.7, -10, 70, "Each Location in the deck or the hand")
    key_left: float = parameter(18, -10, 60, "Each Key in the deck")
    nightmare_left: float = parameter(16.9, 0, 100, "Cost of each Nightmare still to come")
    short_of_time: float = parameter(85.1, 0, 1500, "Cost of a short deck for each Door needed")

    # Cards about to be turned up
    prophecy_due: float = parameter(-1.85, -40, 80, "A Prophecy")
    prophecy_hit: float = parameter(237, -100, 400, "A Prophecy, times the share of Nightmares")
    reveal_due: float = parameter(-44.6, -80, 80, "A reveal, apart from the cards that it costs")
    new_hand_due: float = parameter(-11.8, -50, 150, "A fresh hand")
    new_hand_useful: float = parameter(79.3, -50, 150, "A fresh hand, by the share of useful cards")
    empty_place: float = parameter(-2.49, -20, 50, "Each place in the hand that a draw will fill")
    top_nightmare: float = parameter(29.3, -30, 80, "Cost of a Nightmare known to be next")
    top_door: float = parameter(84.8, -30, 120, "A known Door that a Key in hand will open")
    top_locked_door: float = parameter(-7.7, -40, 40, "A known Door that no Key in hand opens")
    top_key: float = parameter(8.6, -30, 80, "A known Key")
    top_run: float = parameter(18.8, -30, 80, "A known card that continues the run")
    top_match: float = parameter(39.2, -30, 60, "A known card that pairs with one in hand")
    top_needed: float = parameter(-4.82, -30, 60, "A known card of a needed colour")
    top_fade: float = parameter(0.609, 0.1, 0.99, "How much less each deeper known card counts")

    holdings: numbers(SIZE, float)  # type: ignore[valid-type]

    @classmethod
    def tunings(cls) -> Mapping[str, Mapping[str, float]]:
        return TUNINGS

    def tabulate(self, rules: Rules) -> Mapping[str, ArrayLike]:
        return {"holdings": tabulate(self, rules["series_length"])}
