"""Whether to spend a Key on a drawn Door. PASS, which here scores 0, sends it to Limbo.

To open every Door, use `door=basic`.
"""

from sim.policy import PASS, Parameters, View, colour, parameter, policy
from strategies.library.judging import NEVER, can_finish_run, nightmare_share


def plain_score(view: View, key: int) -> float:
    """Where several Keys fit, the least needed colour's."""
    return 0 if key == PASS else 1 / (1 + view.doors_needed(colour(key)))


def would_win(view: View) -> bool:
    """Whether one more Door is all that the game needs."""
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
    colour_index = colour(view.drawn)
    is_coming = (
        colour_index == view.run_colour
        and view.doors_needed(colour_index) == 1
        and can_finish_run(view)
    )
    return NEVER if key != PASS and is_coming and not would_win(view) else plain_score(view, key)
