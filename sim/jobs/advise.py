"""What should I do in this position?"""

from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sim import parsing
from sim.analysis.advice import questions
from sim.analysis.advice.notation import CardsLike
from sim.analysis.advice.position import typed_position
from sim.analysis.advice.rollouts import Rollouts
from sim.analysis.advice.typed_start import start_of
from sim.errors import InputError
from sim.game import formatting
from sim.game.decisions import DECISIONS, PROPHECY_DISCARD
from sim.game.rng import private_seed
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.json_objects import records
from sim.plugins import resolve
from sim.presentation.advise import summary
from sim.runner.executor import Threads, worker_count
from sim.runner.player import Player
from sim.runner.positions import Start
from sim.runner.progress import Progress
from sim.runner.recording import RecordedDecision, record

ROLLOUTS = 2000


@dataclass(frozen=True, repr=False)
class Advice:
    """Print it for the summary."""

    choices: pd.DataFrame  # a row for each, the best first
    order: list[str] | None  # in a Prophecy: what to put back after the best discard, top first
    position: dict[str, Any]
    facts: dict[str, Any]

    @property
    def best(self) -> str:
        """The choice that won most often, in words."""
        return str(self.choices.choice.iloc[0])

    def __repr__(self) -> str:
        return summary(self.choices, self.order, self.position, self.facts)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        found = {"best": self.best, "order": self.order, "choices": records(self.choices)}
        return self.facts | {"position": self.position} | found


def advise(
    hand: CardsLike = "",
    *,
    labyrinth: CardsLike = "",
    doors: CardsLike = "",
    discards: CardsLike = "",
    limbo: CardsLike = "",
    drawn: CardsLike = "",
    seen: CardsLike = "",
    top: CardsLike = "",
    run: Number | None = None,
    deck: Number | None = None,
    game: Number | None = None,
    turn: Number | None = None,
    decision: int | str | None = None,
    played_by: resolve.StrategyLike | None = None,
    strategy: resolve.StrategyLike = "learned",
    games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    workers: int | str | None = None,
    progress: bool = True,
) -> Advice:
    """Rank a position's choices by how often `strategy` wins after each. See docs/advice.md.

    Type the position, in which every card not listed is in the deck; or pick it with `seed`,
    `game`, `turn` and `decision` from a game `played_by` some strategy, by default the same one.
    """
    its_rules, its_seed, its_workers = inputs.rules(rules), inputs.seed(seed), worker_count(workers)
    count = parsing.games(ROLLOUTS if games is None else games)
    inputs.check_base_game(its_rules, "advise")
    adviser = resolve.strategy(strategy)
    piles = {"hand": hand, "labyrinth": labyrinth, "doors": doors, "discards": discards}
    piles |= {"limbo": limbo, "drawn": drawn, "seen": seen, "top": top}
    source = None
    if any(piles.values()):
        _refuse_strays(game=game, decision=decision, played_by=played_by)
        view = typed_position(its_rules, piles, run, deck, turn)
        start = start_of(view)
    elif seed is None or turn is None:
        raise InputError(
            "type a position, as in --hand 'rs rm blk gs brm', "
            "or pick one from a game with --seed, --game and --turn"
        )
    else:
        _refuse_strays(run=run, deck=deck)
        player = Player(adviser if played_by is None else resolve.strategy(played_by), its_rules)
        number = parsing.whole(game or 0, "the game", 0, parsing.MAX_GAMES)
        picked = _replayed(player, its_seed, number, turn, 1 if decision is None else decision)
        view, start = picked.view, Start.at(picked.position)
        source = {"game": number, "played_by": player.strategy.name}

    with closing(Threads(its_workers, False)) as threads, closing(Progress(progress)) as bar:
        # A seed of their own, so that no roll-out is dealt from the replayed game's numbers.
        rollouts = Rollouts(
            Player(adviser, its_rules), private_seed(its_seed, 0), count, threads, bar
        )
        moves, choices = rollouts.ranked(start, view)
        order = rollouts.order_after(start, moves[0]) if view.decision == PROPHECY_DISCARD else None
    facts = {
        "strategy": adviser.name,
        "rules": str(its_rules),
        "tuned_for_other_rules": adviser.tuned_elsewhere(its_rules),
        "seed": its_seed,
        "games": count,
        "replayed": source,
    }
    position = formatting.position(view) | {
        "decision": DECISIONS[view.decision].kind,
        "limbo": formatting.counted_cards(view.limbo),
        "discards": formatting.counted_cards(view.discards),
    }
    return Advice(choices, order, position, facts)


def _refuse_strays(**given: object) -> None:
    """Refuse any option that belongs to the other way of giving a position."""
    for name, value in given.items():
        if value is not None:
            option = f"--{parsing.dashed(name)}"
            raise InputError(f"a position is typed or picked from a game, not both; drop {option}")


def _replayed(
    player: Player, seed: int, game: int, turn: Number, decision: int | str
) -> RecordedDecision:
    """The decision that a player met at that point of a game."""
    recorded = record(player, seed, game)
    last = recorded.playback.events[-1]["turns"]
    its_turn = parsing.whole(turn, f"a turn of {player.strategy.name}'s game {game}", 1, last)
    return questions.decision_in(recorded.decisions, its_turn, decision)
