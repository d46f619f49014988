"""The weight of each term in `expert`'s score, in hundredths of a Door."""

from sim.policy import Parameters, parameter


class Weights(Parameters):
    # Doors
    lopsided: float = parameter(5, -30, 50, "Cost of a colour that needs several more Doors")
    colour_done: float = parameter(5, -50, 80, "A colour that needs no more Doors")

    # The run that ends the Labyrinth
    run_begun: float = parameter(10, -20, 60, "Each card of a run in a needed colour")
    run_nearly: float = parameter(20, -20, 80, "A run that is one card short")
    run_next: float = parameter(15, -20, 80, "A Sun or Moon in hand that continues the run")
    run_ready: float = parameter(25, -20, 80, "The hand can finish the run without a Key")
    run_ready_by_key: float = parameter(10, -20, 80, "The hand can finish the run with a Key")
    run_outs: float = parameter(40, -50, 250, "The share of the deck that would continue the run")
    run_urgent: float = parameter(3, -20, 40, "A run in a colour that needs several Doors")
    sun_last: float = parameter(-3, -30, 30, "No run, and the last card bars a Sun")
    moon_last: float = parameter(0, -30, 30, "No run, and the last card bars a Moon")

    # The hand, in colours that are still needed
    sun_held: float = parameter(5, -20, 40, "The first Sun of a colour")
    second_sun: float = parameter(3, -20, 40, "The second Sun of a colour")
    moon_held: float = parameter(12, -20, 50, "The first Moon of a colour")
    second_moon: float = parameter(6, -20, 50, "The second Moon of a colour")
    pair_held: float = parameter(8, -20, 60, "A Sun and a Moon of one colour")
    series_held: float = parameter(20, -20, 80, "A whole series in Suns and Moons")
    series_by_key: float = parameter(5, -20, 60, "A whole series, counting a Key")
    series_blocked: float = parameter(4, -20, 40, "Cost if the last symbol bars its first card")
    urgent_card: float = parameter(2, -15, 25, "A card of a colour that needs several Doors")
    spacer: float = parameter(1, -15, 25, "A finished colour's Moon, to play between two Suns")

    # Keys
    key_held: float = parameter(30, -20, 100, "Each Key in hand")
    key_guard: float = parameter(60, -100, 400, "A Key in hand, times the share of Nightmares")
    key_crowd: float = parameter(3, -10, 30, "Cost of Keys crowding the hand, by their square")
    key_for_door: float = parameter(200, -100, 900, "A Key, times the share of Doors that it opens")
    key_spare: float = parameter(0, -30, 60, "Each Key beyond the Nightmares that are left")

    # What is left to draw
    few_cards: float = parameter(100, 0, 600, "Cost of few Locations for each Door still needed")
    few_moons: float = parameter(30, 0, 300, "Cost of few Moons for each Door still needed")
    key_as_card: float = parameter(1.2, 0, 4, "How many Locations a Key counts as in those")
    key_as_moon: float = parameter(0.6, 0, 2, "How many Moons a Key counts as in those")
    held_as_card: float = parameter(1.2, 0.3, 3, "How many cards in the deck one in hand counts as")
    cards_floor: float = parameter(1.5, 0.1, 8, "Softens few_cards as the supply nears nothing")
    moons_floor: float = parameter(0.7, 0.1, 5, "Softens few_moons as the supply nears nothing")
    card_left: float = parameter(3, -10, 30, "Each Location in the deck or the hand")
    key_left: float = parameter(10, -10, 60, "Each Key in the deck")
    nightmare_left: float = parameter(25, 0, 100, "Cost of each Nightmare still to come")
    short_of_time: float = parameter(100, 0, 1500, "Cost of a short deck for each Door needed")

    # Cards about to be turned up
    prophecy_due: float = parameter(10, -40, 80, "A Prophecy")
    prophecy_hit: float = parameter(60, -100, 400, "A Prophecy, times the share of Nightmares")
    reveal_due: float = parameter(0, -80, 80, "A reveal, apart from the cards that it costs")
    new_hand_due: float = parameter(30, -50, 150, "A fresh hand")
    new_hand_useful: float = parameter(20, -50, 150, "A fresh hand, by the share of useful cards")
    empty_place: float = parameter(5, -20, 50, "Each place in the hand that a draw will fill")
    top_nightmare: float = parameter(10, -30, 80, "Cost of a Nightmare known to be next")
    top_door: float = parameter(30, -30, 120, "A known Door that a Key in hand will open")
    top_locked_door: float = parameter(0, -40, 40, "A known Door that no Key in hand opens")
    top_key: float = parameter(15, -30, 80, "A known Key")
    top_run: float = parameter(15, -30, 80, "A known card that continues the run")
    top_match: float = parameter(6, -30, 60, "A known card that pairs with one in hand")
    top_needed: float = parameter(4, -30, 60, "A known card of a needed colour")
    top_fade: float = parameter(0.7, 0.1, 0.99, "How much less each deeper known card counts")
