"""The review of a saved game, and the totals of several, as text."""

import textwrap
from collections.abc import Mapping
from typing import Any

from sim import parsing
from sim.coach.checking import LEAST_COST
from sim.coach.questions import address
from sim.coach.replay import ending
from sim.coach.review import lost_game_text
from sim.game.new_cards.card import card_options
from sim.output import text
from sim.output.text import counted, percent

Facts = Mapping[str, Any]

MISTAKE_COST, BLUNDER_COST = 0.03, 0.08
# Each grade begins at this cost.
GRADES = {"blunder": BLUNDER_COST, "mistake": MISTAKE_COST, "inaccuracy": LEAST_COST}
COSTLIEST = 3  # a summary lists this many errors
WIDTH = 88
PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
HELP_NOUNS = {"hints": "hint", "undos": "undo", "coached": "coach's remark"}


def summary(facts: Facts) -> str:
    """Write the result, the costliest decisions, the errors, and the shares of luck and skill."""
    deal = "a real table" if facts["real"] else f"game {facts['game']} of seed {facts['seed']}"
    so_far = f"Unfinished, with a {percent(facts['result'], 0)} chance of winning."
    used = [counted(times, HELP_NOUNS[name]) for name, times in facts["help"].items() if times]
    heading = [
        f"Review of {facts['file']} ({deal}, {text.rules_phrase(facts['rules'])}), "
        f"as {facts['judge']} judges it",
        f"{ending(facts['end']) if facts['end'] else so_far}"
        f"{f' Help was used: {text.cards(used)}.' if used else ''}",
    ]
    if facts["same_deal"]:
        judges = ending(facts["same_deal"])
        heading.append(f"With the same deal, {facts['judge']} {judges[0].lower()}{judges[1:]}")
    plot = facts["plot"]
    return text.paragraphs(
        "\n".join(wrapped(line, "") for line in heading),
        _costliest(facts),
        lost_game_text(facts["lost"]),
        f"In {counted(facts['decisions'], 'decision')}: {_error_counts(facts)}\n"
        f"{_points_lost(facts)}",
        _luck_and_skill_text(facts, "Result" if facts["end"] else "Chance now"),
        f"The chance of winning through the game is plotted in {plot}" if plot else "",
    )


def _costliest(facts: Facts) -> str:
    if not facts["errors"]:
        return "No decision clearly cost a point or more."
    lines = ["The costliest decisions (a point is 1% of a win):"]
    for rank, error in enumerate(facts["errors"][:COSTLIEST], 1):
        verdict = (
            f"Turn {error['turn']}, {error['grade']}: '{error['choice']}' cost "
            f"{_whole_points(error['cost'])}. Better: '{error['best']}'."
        )
        lines += [
            f"  {rank}. {wrapped(verdict, ' ' * 5).lstrip()}",
            wrapped(f"With {error['position']}.", " " * 5),
        ]
        if error["why"]:
            lines.append(wrapped(error["why"], " " * 5))
    first = facts["errors"][0]
    where = "--turn", str(first["turn"]), "--decision", address(first["decision"], first["step"])
    command = parsing.command(
        "advise", parsing.argument(facts["file"]), *where, *card_options(facts["card_files"])
    )
    return "\n".join([*lines, f"  See the first: {command}"])


def _whole_points(cost: float) -> str:
    return f"about {counted(round(cost * 100), 'point')}"


def wrapped(line: str, indent: str) -> str:
    """Break a paragraph into lines that fit a terminal."""
    return textwrap.fill(line, WIDTH, initial_indent=indent, subsequent_indent=indent)


def _error_counts(facts: Facts) -> str:
    """Count the errors of each grade."""
    grades = (
        f"{times} {name if times == 1 else PLURALS[name]} (from {GRADES[name] * 100:g})"
        for name, times in facts["grades"].items()
    )
    return f"{', '.join(grades)}."


def _points_lost(facts: Facts) -> str:
    """List the points lost by each kind of decision."""
    kinds = ", ".join(
        f"{kind.replace('_', ' ')} {cost * 100:.1f}"
        for kind, cost in facts["cost_by_kind"].items()
        if round(cost, 3)
    )
    return wrapped(f"Points lost: {kinds or 'none'}.", "")


def _luck_and_skill_text(facts: Facts, last: str) -> str:
    rows = [
        ("Chance at the first decision", percent(facts["start"]), ""),
        ("Luck", f"{facts['luck'] * 100:+z.1f} ", "what the cards gave and took"),
        ("Skill", f"{facts['skill'] * 100:+z.1f} ", "what the choices lost"),
        (last, percent(facts["result"]), ""),
    ]
    return text.columns(rows, "<><")


def totals_text(facts: Facts) -> str:
    """Write the totals of several games, and the player's usual mistakes."""
    helped = f" Help was used in {facts['with_help']}." if facts["with_help"] else ""
    finished, unfinished = facts["finished"], facts["games"] - facts["finished"]
    dealt = counted(facts["dealt"], "finished deal")
    results = f"{facts['wins']} won, {finished - facts['wins']} lost"
    if unfinished:
        results += f", {unfinished} unfinished"
    if facts["dealt"]:
        results += f"; {facts['judge']} wins {facts['judges_wins']} of the {dealt}"
    heading = (
        f"Totals of {counted(facts['games'], 'game')}: {results if finished else 'none finished'}."
    )
    habits = [line for rank, one in enumerate(facts["habits"], 1) for line in _habit(rank, one)]
    return text.paragraphs(
        f"{heading}{helped}\n{_error_counts(facts)}",
        f"In the average finished game:\n{_luck_and_skill_text(facts, 'Result')}\n"
        f"{_points_lost(facts)}"
        if finished
        else "",
        "\n".join(["The habits that cost most in all. This player", *habits]) if habits else "",
    )


def _habit(rank: int, habit: Facts) -> list[str]:
    """Return the lines on one habit: its figures, and its costliest example."""
    example = habit["example"]
    figures = (
        f"{counted(habit['count'], 'costly time')} in {counted(habit['chances'], 'chance')}, "
        f"{habit['cost'] * 100:.0f} points in all"
    )
    instead = ""
    if habit["better"] not in habit["situation"]:
        instead = f" Most often the better move {habit['better']}."
    case = (
        f"For example, in turn {example['turn']} of {example['file']} ({example['position']}), "
        f"'{example['choice']}' cost {_whole_points(example['cost'])}. "
        f"Better: '{example['best']}'."
    )
    first = wrapped(f"{habit['situation']}: {figures}.{instead} {habit['when']}", " " * 5)
    return [f"  {rank}. {first.lstrip()}", wrapped(case, " " * 5)]
