"""What the review of a person's game shows, and the totals of several."""

import textwrap
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sim import parsing
from sim.coach.grading import GRADES
from sim.coach.questions import address
from sim.coach.replay_text import ending
from sim.coach.review_text import lost_game
from sim.output import text
from sim.output.text import counted, percent

Facts = Mapping[str, Any]

COSTLIEST, WIDTH = 3, 88
PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
HELP_NOUNS = {"hints": "hint", "undos": "undo", "coached": "coach's remark"}


def summary(facts: Facts, decisions: pd.DataFrame) -> str:
    """The result, the costliest decisions, the errors, and luck against skill."""
    deal = f"game {facts['game']} of seed {facts['seed']}, {text.rules_phrase(facts['rules'])}"
    so_far = f"Unfinished, with a {percent(facts['result'], 0)} chance of winning."
    used = [counted(count, HELP_NOUNS[name]) for name, count in facts["help"].items() if count]
    judges = ending(facts["same_deal"])
    heading = (
        f"Review of {facts['file']} ({deal}), as {facts['judge']} judges it",
        f"{ending(facts['end']) if facts['end'] else so_far}"
        f"{f' Help was used: {text.cards(used)}.' if used else ''}",
        f"With the same deal, {facts['judge']} {judges[0].lower()}{judges[1:]}",
    )
    return text.paragraphs(
        "\n".join(_filled(line, "") for line in heading),
        _costliest(facts),
        lost_game(facts["lost"]),
        f"In {counted(len(decisions), 'decision')}: {_errors(facts)}\n{_points_lost(facts)}",
        _luck_and_skill(facts, "Result" if facts["end"] else "Chance now"),
        f"The chance of winning through the game is plotted in {facts['plot']}"
        * bool(facts["plot"]),
    )


def _costliest(facts: Facts) -> str:
    if not facts["errors"]:
        return "No decision clearly cost a point or more."
    lines = ["The costliest decisions (a point is 1% of a win):"]
    for rank, error in enumerate(facts["errors"][:COSTLIEST], 1):
        shown = (f"{name} {error[name]}" for name in ("hand", "drawn", "seen") if error[name])
        lines += [
            f"  {rank}. Turn {error['turn']}, {error['grade']}: '{error['choice']}' cost "
            f"{error['cost'] * 100:.1f} points. Better: '{error['best']}'.",
            _filled(f"With {'; '.join(shown) or 'an empty hand'}.", " " * 5),
        ]
        if error["roll_outs"]:
            span = f"{error['cost_low'] * 100:.1f} to {error['cost_high'] * 100:.1f}"
            lines.append(
                f"     Confirmed by {error['roll_outs']:,} roll-outs (95% interval {span})."
            )
    first = facts["errors"][0]
    where = "--turn", str(first["turn"]), "--decision", address(first["decision"], first["step"])
    command = parsing.command("advise", parsing.argument(facts["file"]), *where)
    return "\n".join([*lines, f"  See the first: {command}"])


def _filled(line: str, indent: str) -> str:
    return textwrap.fill(line, WIDTH, initial_indent=indent, subsequent_indent=indent)


def _errors(facts: Facts) -> str:
    """Count the errors of each grade."""
    grades = (
        f"{count} {name if count == 1 else PLURALS[name]} (from {GRADES[name] * 100:g})"
        for name, count in facts["grades"].items()
    )
    return f"{', '.join(grades)}."


def _points_lost(facts: Facts) -> str:
    """List the points lost by each kind of decision."""
    kinds = ", ".join(
        f"{kind.replace('_', ' ')} {cost * 100:.1f}"
        for kind, cost in facts["cost_by_kind"].items()
        if round(cost, 3)
    )
    return _filled(f"Points lost: {kinds or 'none'}.", "")


def _luck_and_skill(facts: Facts, last: str) -> str:
    rows = [
        ("Chance at the first decision", percent(facts["start"]), ""),
        ("Luck", f"{facts['luck'] * 100:+.1f} ", "what the cards gave and took"),
        ("Skill", f"{facts['skill'] * 100:+.1f} ", "what the choices lost"),
        (last, percent(facts["result"]), ""),
    ]
    return text.columns(rows, "<><")


def totals(facts: Facts) -> str:
    """Several games together, and the player's usual mistakes."""
    helped = f" Help was used in {facts['with_help']}." * bool(facts["with_help"])
    finished, unfinished = facts["finished"], facts["games"] - facts["finished"]
    results = (
        f"{facts['wins']} won, {finished - facts['wins']} lost"
        f"{f', {unfinished} unfinished' * bool(unfinished)}; {facts['judge']} wins "
        f"{facts['judges_wins']} of the {counted(finished, 'finished deal')}"
    )
    heading = (
        f"Totals of {counted(facts['games'], 'game')}: {results if finished else 'none finished'}."
    )
    usual = (
        _filled(
            f"{row['situation'].replace('the other', facts['judge'])}: "
            f"{counted(row['times'], 'time')}, {row['cost'] * 100:.1f} points in all",
            "    ",
        ).replace("    ", "  - ", 1)
        for row in facts["usual_errors"]
    )
    return text.paragraphs(
        f"{heading}{helped}\n{_errors(facts)}",
        f"In the average finished game:\n{_luck_and_skill(facts, 'Result')}\n{_points_lost(facts)}"
        if finished
        else "",
        "\n".join(["The usual mistakes. This player", *usual]) * bool(facts["usual_errors"]),
    )
