"""What strategies do differently, counted from their replays, as a Markdown table.

python benchmarks/habits.py basic expert learned
"""

from collections import Counter

import click
import pandas as pd

import sim

SEED = 2026


def habits(strategy: str, games: int) -> dict[str, str]:
    events = sim.replay(strategy, seed=SEED, game=range(games)).astype(object)
    seen: Counter[str] = Counter()
    for _, game in events.where(events.notna(), None).groupby("game"):
        count_game(game.to_dict("records"), seen)

    def share(part: str, whole: str) -> str:
        return f"{seen[part] / seen[whole]:.0%}" if seen[whole] else "–"

    def mean(what: str) -> str:
        return f"{seen[what] / games:.1f}"

    return {
        "Keys paid to Nightmares, a game": mean("penalty key"),
        "Keys that open Doors, a game": mean("door by key"),
        "Keys discarded for Prophecies, a game": mean("discard key"),
        "Keys played in the Labyrinth, a game": mean("play key"),
        "Nightmares paid with the hand, a game": mean("penalty hand"),
        "Nightmares paid with a Door, a game": mean("penalty door"),
        "Nightmares paid with a reveal, a game": mean("penalty reveal"),
        "Turns that discard": share("discard", "turn"),
        "Discards that are Suns": share("discard sun", "discard"),
        "Series that end in a Key": share("series by key", "door by series"),
        "Runs of two that are abandoned": share("abandoned", "run of two"),
        "Prophecies that show a Nightmare and discard it": share("binned", "nightmare seen"),
    }


def count_game(events: list[dict[str, object]], seen: Counter[str]) -> None:
    run, run_colour, last_symbol = 0, "", ""
    for event in events:
        kind = event["event"]
        if kind in ("play", "discard"):
            colour, symbol = str(event["card"]).split()
            seen.update(["turn", str(kind), f"{kind} {symbol}"])
        if kind == "play":
            seen["abandoned"] += run == 2 and colour != run_colour
            run = (run + 1) % 3 if colour == run_colour else 1
            run_colour, last_symbol = colour, symbol
            seen["run of two"] += run == 2
        elif kind == "door":
            seen[f"door by {event['by']}"] += 1
            seen["series by key"] += event["by"] == "series" and last_symbol == "key"
        elif kind == "nightmare":
            seen[f"penalty {event['penalty']}"] += 1
        elif kind == "prophecy":
            seen["nightmare seen"] += "nightmare" in event["seen"]
            seen["binned"] += event["discarded"] == "nightmare"


@click.command(help=__doc__)
@click.argument("strategies", nargs=-1, required=True)
@click.option("--games", default=2000)
def main(strategies: list[str], games: int) -> None:
    table = pd.DataFrame({name: habits(name, games) for name in strategies})
    print(f"| | {' | '.join(f'`{name}`' for name in strategies)} |")
    print(f"|---|{'--:|' * len(strategies)}")
    for habit, row in table.iterrows():
        print(f"| {habit} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
