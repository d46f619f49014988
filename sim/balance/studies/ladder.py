"""How much is skill? Every strategy on the same deals."""

from sim.balance.studies.effects import effect, table
from sim.balance.studies.study import LADDER, Played, ReportSpec, Trial, Trials
from sim.jobs.tables import Tables, standard_tables
from sim.stats.paired import Pair

STAGE = LADDER


def trials(spec: ReportSpec) -> Trials:
    """Each rung under the report's rules."""
    return {strategy.name: Trial(strategy) for strategy in spec.ladder}


def tables(spec: ReportSpec, played: Played) -> Tables:
    """The standard tables, each rung against the one below, and the best against the weakest."""
    rungs = sorted(played.values(), key=lambda cell: cell.win_rate.value)
    steps = [
        effect(cell, below, against=below.cell.strategy.name if below else "")
        for cell, below in zip(rungs, [None, *rungs], strict=False)
    ]
    best, weakest = rungs[-1], rungs[0]
    pair = Pair.of(best.shared.totals, best.shared.index, weakest.shared.index)
    skill = effect(best, weakest, against=weakest.cell.strategy.name, **pair._asdict())
    return standard_tables(list(played.values())) | {
        "ladder": table(steps),
        "skill": table([skill]),
    }
