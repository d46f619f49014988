"""The further stages of a comparison, which say where its contenders depart from a baseline."""

from collections.abc import Sequence

from sim.coach.rollouts import Rollouts
from sim.experiments.compare import examples, reasons
from sim.game.rng import private_seed
from sim.jobs import empty_tables
from sim.jobs.tables import Measured, Tables, measured_cells
from sim.runner.chunk import Stage
from sim.runner.player import Player
from sim.runner.progress import Progress
from sim.runner.session import Session

COUNTING_GAMES = 2000  # enough to say how often a slot is used
SHOWN_EACH, MOST_SHOWN = 5, 15
MOST_ROLL_OUTS, FEWEST_ROLL_OUTS = 2000, 200


def use_tables(session: Session, cells: Sequence[Measured], baseline: Measured) -> Tables:
    """How often each policy that differs from the baseline's is used, and to what effect."""
    rivals = [cell for cell in cells if reasons.changed_slot(cell, baseline)]
    if not rivals:
        return {"uses": empty_tables.table("uses")}
    played, games = [one.cell for one in (*rivals, baseline)], min(baseline.games, COUNTING_GAMES)
    stage = Stage(played, baseline.stage.seed, games, baseline=len(rivals))
    counted = session.play(stage, "counting departures")
    return {"uses": empty_tables.table("uses", reasons.uses(rivals, baseline, counted))}


def reason_tables(session: Session, baseline: Measured) -> Tables:
    """The reasons for each difference from the baseline, and examples of the largest."""
    stage = baseline.stage
    stage = Stage(stage.cells, stage.seed, baseline.games, baseline=baseline.index, explains=True)
    cells = measured_cells(stage, session.play(stage, "explaining"))
    found = {"reasons": reasons.reasons(cells, baseline)}
    largest = [
        (cell, part)
        for cell in cells
        for part in reasons.parts_of(cell.totals, cell.index)[0][:SHOWN_EACH]
    ]
    largest.sort(key=lambda item: -abs(item[1].estimate().value))
    if not largest:
        return found | {"examples": empty_tables.table("examples")}

    def player(cell: Measured) -> Player:
        return Player(cell.cell.strategy, cell.cell.rules, session.executor.interpret)

    games = min(max(stage.games // 10, FEWEST_ROLL_OUTS), MOST_ROLL_OUTS)
    with session.local_threads() as threads:
        seed = private_seed(stage.seed, 0)
        rollouts = Rollouts(player(baseline), seed, games, threads, Progress(shown=False))
        rows = [
            reasons.labels(cell, baseline, part)
            | {"situation": part.words}
            | examples.example(part, player(cell), stage.seed, rollouts)
            for cell, part in largest[:MOST_SHOWN]
        ]
    return found | {"examples": empty_tables.table("examples", rows)}
