"""What `replay --review` adds to a game's story."""

from collections.abc import Iterable, Mapping
from typing import Any

from sim.coach.questions import address
from sim.game.modules import Event
from sim.output.text import columns, percent


def mark(event: Event) -> str:
    """The line that flags a costly choice, and names a better one."""
    return (
        f"  ?? {event['choice']} costs {event['cost'] * 100:.1f} points; "
        f"better: {event['best']} (#{event['cost_rank']})"
    )


def lost_game(lost: Mapping[str, Any] | None) -> str:
    """Say from where a game could no longer be won; or nothing, if that was never so."""
    if not lost:
        return ""
    if lost["choice"]:
        return f"After '{lost['choice']}' in turn {lost['turn']}, the game could no longer be won."
    return f"By turn {lost['turn']} the game could no longer be won, whatever was chosen."


def costliest(events: Iterable[Event], judge: str, advise_command: str) -> str:
    """A table of a game's marked decisions, and the command that checks the worst."""
    marks = sorted(
        (one for one in events if one["event"] == "review"), key=lambda one: one["cost_rank"]
    )
    if not marks:
        return f"No decision cost a point or more, as {judge} judges."
    rows = [
        (
            one["cost_rank"],
            one["turn"],
            f"{one['decision']} ({one['kind']})",
            one["choice"],
            percent(one["win_chance"]),
            one["best"],
            percent(one["best_chance"]),
            f"{one['cost'] * 100:.1f}",
        )
        for one in marks
    ]
    heading = ("#", "Turn", "Decision", "Chosen", "Wins", "Better", "Wins", "Cost")
    return (
        f"The costliest decisions, as {judge} judges:\n{columns([heading, *rows], '>><<><>>')}\n"
        f"Check the first: {advise_command} --turn {marks[0]['turn']} "
        f"--decision {address(marks[0]['decision'], marks[0]['step'])}"
    )
