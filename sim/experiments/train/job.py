"""A `train` job: its request, the training and the test of the result."""

from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sim import parsing, toml_files
from sim.compiler.lanes import LANES
from sim.errors import InputError, unknown
from sim.experiments import verdicts
from sim.experiments.train.summary import plots as plots
from sim.experiments.train.summary import summary as summary
from sim.experiments.train.summary import upgrade as upgrade
from sim.game.driver import Driver
from sim.game.rng import private_seed
from sim.game.rules import Rules
from sim.jobs import inputs, tables
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.perform import Findings, Options, perform
from sim.jobs.result import Result, run_objects
from sim.jobs.tables import records
from sim.network import mixtures
from sim.network import weights as stored
from sim.network.shelf import only
from sim.network.training import upkeep
from sim.network.training.learning import BINS
from sim.network.training.trainer import STEP_GAMES, WEAK_PLAYER_EVERY, Trainer
from sim.network.weights import Weights, untrained
from sim.plugins import resolve
from sim.plugins.strategy import Strategy
from sim.policy.view import Scratch
from sim.runner import interrupts
from sim.runner.chunk import Cell
from sim.runner.commands import rule_options, typed
from sim.runner.session import Session
from sim.runner.training import WEIGHTS_FILE
from sim.runner.wiring import Wiring
from sim.stats import intervals

TRAINING_GAMES, TEST_GAMES, UNITS = 1_000_000, 20_000, 128
RECIPE_FILE = "learned.toml"


def train(
    *,
    games: Number | None = None,
    units: Number | None = None,
    start: resolve.StrategyLike | None = None,
    mix: str | None = None,
    expert_every: Number | None = None,
    test_games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    **options: Unpack[Options],
) -> Result:
    """Train a network from nothing, or on from the one that the strategy `start` holds.

    More `units` than that network has make it wider first. It plays `rules`; or with `mix`, the
    usual house rules on one player's game ("solo"), on any modules ("box") or on those of `rules`
    ("house"). With `expert_every`, `expert` plays one game in so many, which makes the network a
    fairer judge in reviews. It is measured under `rules` against the network that it began as, on
    `test_games` that it never saw. If it is clearly weaker, that network is the result instead.

    Tables: learning, pairs; and for the result, calibration and those of `run`. The result's
    `strategy` plays with it, as does the folder's learned.toml.
    """
    if options.get("scheduler") or options.get("interpret"):
        raise InputError("train runs compiled, on one machine; drop scheduler and interpret")
    if mix is not None and mix not in mixtures.MIXTURES:
        raise unknown("mix", mix, mixtures.MIXTURES)
    request: dict[str, Any] = {
        "games": parsing.games(TRAINING_GAMES if games is None else games),
        "test_games": parsing.games(TEST_GAMES if test_games is None else test_games),
        "units": parsing.whole(UNITS if units is None else units, "units", LANES, stored.MAX_UNITS),
        "seed": inputs.seed(seed),
        "rules": inputs.rules(rules, cards),
        "mix": mix,
        "expert_every": None if expert_every is None else _expert_every(expert_every),
        "start": None if start is None else resolve.strategy(start),
    }
    if mix == mixtures.BOX and not request["rules"].changes():  # which that mix never plays
        request["rules"] = inputs.rules("all")
    if mix not in (None, mixtures.HOUSE) and mixtures.is_novel(request["rules"]):
        raise InputError(f"--mix {mix} has no new cards, and every spell; try --mix house")
    if request["units"] % LANES:
        raise InputError(f"units must be a multiple of {LANES}, not {units}")
    if request["start"]:
        own = resolve.networks_of(request["start"]).nearest(request["rules"]).units
        if units is None:
            request["units"] = own
        elif request["units"] < own:
            raise InputError(f"the start has {own} units, and a network cannot be made narrower")
    return perform("train", work, request, options)


def _expert_every(given: Number) -> int:
    every = parsing.whole(given, "expert-every", WEAK_PLAYER_EVERY[0], WEAK_PLAYER_EVERY[-1])
    if every not in WEAK_PLAYER_EVERY:
        raise InputError(f"expert-every must be a power of two, not {every}")
    return every


def work(
    session: Session,
    games: int,
    test_games: int,
    units: int,
    seed: int,
    rules: Rules,
    start: Strategy | None,
    mix: str | None = None,
    expert_every: int | None = None,
) -> Findings:
    """Train a network, test it against its start, and keep it unless it is clearly weaker."""
    games += -games % STEP_GAMES  # training goes in whole steps
    session.progress.plan(games + 2 * test_games)
    first = (
        inputs.weights_of(start, rules, session.workshop)
        if start
        else untrained(rules, units, seed)
    )
    origin = ["--start", typed(start)] if start else []
    origin += ["--units", str(units)] if units > first.units or not start else []
    origin += ["--mix", mix] if mix else []
    origin += ["--expert-every", str(expert_every)] if expert_every else []
    words = ["train", "-n", str(games), *origin, "--seed", str(seed), *rule_options(rules)]
    history: dict[str, Any] = {"command": parsing.command(*words), "seed": seed, "games": games}
    history["started_from"] = first.history or None
    knew_only_solo = (
        first.mixture != mixtures.BOX and mixtures.nearest(first.rules) == mixtures.SOLO
    )
    is_new = not start or (knew_only_solo and mixtures.nearest(rules) == mixtures.BOX)
    onward = upkeep.widened(first, units, seed).copy(rules=rules, mixture=mix)
    trainer = Trainer(onward, private_seed(seed, 0), games, is_new=is_new)
    if expert_every:
        trainer.seat(_Expert(), expert_every)
    trained, wins, *_ = session.train(trainer, history)

    cells, pairs = verdicts.against_start(
        session, _player(trained, "trained"), Cell(_player(first, "start"), rules), seed, test_games
    )
    kept_start = verdicts.is_weaker(pairs)
    weights, measured = (first, cells[1]) if kept_start else (trained, cells[0])
    found = tables.standard_tables([measured]) | {
        "pairs": pairs,
        "learning": _learning_curve(wins, trainer),
        "calibration": _calibration(session, weights, rules, seed, test_games),
    }
    table = {"base": "learned", "weights": WEIGHTS_FILE}
    recipe = toml_files.toml_text(table, toml_files.RECIPE, history["command"])
    files = {WEIGHTS_FILE: weights.to_bytes(), RECIPE_FILE: recipe.encode()}
    facts = {"games": games, "recipe": RECIPE_FILE, "kept_start": kept_start, "mix": mix}
    return Findings(found, facts, files, measured.cell.strategy)


class _Expert:
    """Makes drivers for `expert`, and keeps alive the parameters that they point to."""

    def __init__(self) -> None:
        self._wirings: list[Wiring] = []

    def __call__(self, rules: Rules) -> Driver:
        self._wirings.append(Wiring(resolve.strategy("expert"), rules, interpret=False))
        driver = self._wirings[-1].driver([])
        driver.scratch = Scratch.new()  # its own, so that any thread can use it
        return driver


def _player(weights: Weights, name: str) -> Strategy:
    """Return `learned` with other weights, under another name."""
    return replace(resolve.strategy("learned").with_networks(only(weights)), name=name, spec=None)


def _learning_curve(wins: NDArray[np.int64], trainer: Trainer) -> pd.DataFrame:
    """Return the win rate in each stretch of the training, of the games with no forced mistakes."""
    steps = -(-np.arange(1, len(wins) + 1) * trainer.steps // len(wins))
    counted = np.diff(steps, prepend=0) * trainer.counted_games
    points = zip(steps * STEP_GAMES, wins, counted, strict=True)
    return pd.DataFrame(
        {"games": end} | intervals.wilson(int(won), int(played)).columns("win_rate")
        for end, won, played in points
    )


def _calibration(
    session: Session, weights: Weights, rules: Rules, seed: int, games: int
) -> pd.DataFrame:
    """Return how often forecasts came true, with one forecast from each of some unseen games."""
    judge = Trainer(weights, seed, games, rules)
    with session.local_threads() as threads:
        while judge.steps_done < judge.steps:
            interrupts.check()
            judge.step(threads.run_all)
    return pd.DataFrame(
        {"band_from": band / BINS, "forecast": expected / count, "positions": int(count)}
        | intervals.wilson(wins, count).columns("win_rate")
        for band, (count, wins, expected) in enumerate(judge.forecasts())
        if count
    )


def as_json(result: Result) -> dict[str, Any]:
    """Return what `train --json` prints."""
    facts = result.facts
    extras = {"training_games": facts["games"], "recipe": facts["recipe"]}
    extras |= {"pairs": records(result.pairs), "kept_start": facts["kept_start"]}
    return run_objects(result)[0] | extras | {"calibration": records(result.calibration)}
