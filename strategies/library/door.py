"""Policies that choose whether to open a drawn Door. PASS scores 0, and sends it to Limbo.

To open every Door, use `door=basic`.
"""

from sim.policy import PASS, Parameters, View, colour, parameter, policy
from strategies.library.judging import NEVER, can_finish_run, nightmare_share


def plain_score(view: View, key: int) -> float:
    """Score the Keys so that the least needed colour's opens the Door."""
    return 0 if key == PASS else 1 / (1 + view.doors_needed(colour(key)))


def would_win(view: View) -> bool:
    """Return whether one more Door is all that the game needs."""
    return view.door_count + 1 == view.rules.doors_to_win


class Caution(Parameters):
    """When `keep_last_key` leaves a Door shut."""

    danger: float = parameter(0.15, 0, 1, "The share of Nightmares that makes it keep a last Key")


@policy("door")
def keep_last_key(view: View, key: int, params: Caution) -> float:
    """Keeps its only Key to pay for a Nightmare, while Nightmares are thick in the deck."""
    is_wary = view.keys_in_hand == 1 and nightmare_share(view) >= params.danger
    return NEVER if key != PASS and is_wary and not would_win(view) else plain_score(view, key)


@policy("door")
def series_first(view: View, key: int) -> float:
    """Saves the Key when the run in progress is about to gain that colour's last Door anyway."""
    is_last = colour(view.drawn) == view.run_colour and view.doors_needed(view.run_colour) == 1
    is_coming = is_last and can_finish_run(view)
    return NEVER if key != PASS and is_coming and not would_win(view) else plain_score(view, key)
