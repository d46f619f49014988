"""A position as text."""

import re
import textwrap
from collections.abc import Iterable, Mapping
from typing import Any

from sim.game.cards import NO_CARD, name
from sim.output.text import capital, cards, columns, counted, percent

LABYRINTH_SHOWN, WIDTH = 4, 64
NO_BREAK = "\N{NO-BREAK SPACE}"


def position(facts: Mapping[str, Any]) -> str:
    """Lay out the facts of a position, as `sim.game.formatting.position` gives them."""
    labyrinth = facts["labyrinth"]
    ending = cards(labyrinth[-LABYRINTH_SHOWN:])
    if len(labyrinth) > LABYRINTH_SHOWN:
        ending = f"..., {ending}"
    doors, deck = ", ".join(facts["doors"]) or "none", counted(facts["deck"], "card")
    if "nightmares_left" in facts:
        doors += f" ({facts['doors_to_win']} to win)"
        deck += f", with {counted(facts['nightmares_left'], 'Nightmare')}"
    rows = [
        ("Hand", cards(facts["hand"])),
        ("Labyrinth", f"{ending} (a run of {facts['run']})" if labyrinth else "empty"),
        ("Doors", doors),
        ("Deck", deck),
        ("Limbo", ", ".join(facts.get("limbo", ()))),
        ("Drawn", facts["drawn"]),
        ("Seen", ", ".join(facts["seen"])),
        ("Known on top", ", ".join(facts["top"]) if set(facts["top"]) - {name(NO_CARD)} else ""),
    ]
    added = facts.get("expansions") or {}
    for title, parts in added.items():
        words = ", ".join(parts).replace(" door", "") if title == "goals" else ", ".join(parts)
        rows.append((capital(title), words))
    lines = (
        ("" if number else title, line)
        for title, words in rows
        for number, line in enumerate(_wrapped(words or ""))
    )
    return columns(lines, "<<")


def _wrapped(listed: str) -> list[str]:
    """Wrap a list into lines that break only between its items."""
    is_sentence = listed.endswith(".")
    joined = listed if is_sentence else re.sub(r"(?<![,+]) ", NO_BREAK, listed)
    return [line.replace(NO_BREAK, " ") for line in textwrap.wrap(joined, WIDTH)]


def game_so_far(
    heading: str, facts: Mapping[str, Any], ending: str | None, choices: Iterable[str]
) -> str:
    """Write a `sim.Game` as its position, with its result or the choices that are open."""
    if ending:
        result = "won" if ending == "won" else f"lost ({ending})"
        return f"{heading}: {result} in turn {facts['turn']}\n{position(facts)}"
    question = f"Choices ({facts['decision']}): {', '.join(choices)}"
    return f"{heading}, turn {facts['turn']}\n{position(facts)}\n{question}"


def parting(row: Mapping[str, Any]) -> str:
    """Write a row of `sim.diverge`: where two players first differ, and where that cost most."""
    game = row["a"] if "roll_outs" in row else f"Game {row['game']}"
    if row["decision"] is None:
        return f"{game}: the two make the same choices throughout."
    results = {True: "(and wins)", False: "(and loses)", None: ""}
    choices = [(row[side], row[f"{side}_choice"], results[row[f"{side}_won"]]) for side in "ab"]
    heading = f"{game}: they part in turn {row['turn']}, at the {row['decision']} decision."
    parts = [f"{heading}\n{position(row)}", columns(choices, "<<<")]
    if "roll_outs" in row:
        parts.append(_wins_after(row, row["b"]))
    if worst := row["costliest"]:
        heading = (
            f"The difference that cost {row['a']} most is in turn {worst['turn']}, "
            f"at the {worst['decision']} decision."
        )
        parts += [f"{heading}\n{position(worst)}", _wins_after(worst, row["b"])]
    elif "roll_outs" in row:
        parts.append(f"No difference clearly cost {row['a']} anything.")
    return "\n\n".join(parts)


def _wins_after(facts: Mapping[str, Any], player: str) -> str:
    rates = (
        (
            percent(facts[f"{side}_wins"]),
            f"({percent(facts[f'{side}_wins_low'])} to {percent(facts[f'{side}_wins_high'])})",
            f"after {whose} choice, '{facts[f'{side}_choice']}'",
        )
        for side, whose in (("b", "its own"), ("a", "the other"))
    )
    return f"Playing on from there in fresh deals, {player} wins\n{columns(rates, '><<')}"
