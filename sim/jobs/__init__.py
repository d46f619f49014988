"""The machinery that is shared by every verb that writes a result folder.

It imports no verb, but finds a verb's module by its name in `VERBS`. That module offers:

    work(session, **request)         plays the games, and returns `Findings`
    summary(tables, facts)           returns the text that the terminal shows
    plots(tables)                    returns, for each plot's name, a function that draws it
    as_json(result)                  returns what `--json` prints

It may also offer:

    page(tables, manifest, images)   returns an HTML page
    upgrade(tables, facts)           converts in place what an earlier release stored
    OPTIONAL_TABLES                  the columns of each table that is not stored when it is empty
"""

VERBS = {
    "run": "sim.experiments.run.job",
    "compare": "sim.experiments.compare.job",
    "sweep": "sim.experiments.sweep.job",
    "tune": "sim.experiments.tune.job",
    "train": "sim.experiments.train.job",
    "report": "sim.balance.job",
}
