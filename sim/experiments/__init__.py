"""The verbs that measure strategies, and those that list what is installed.

Each verb that writes a result folder has a package. Its `job.py` checks the request, plays it and
offers what `sim.jobs` asks of a verb. Its `plots.py` is imported only when a plot is wanted.
"""
