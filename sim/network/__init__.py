"""This package holds the value network, which gives a position's chance of winning.

`features/` describes a position, `model.py` has the layers, `afterstates.py` chooses with them
among the lines of `lines.py` and the deals of `sampling.py`,
`weights.py` stores them and `training/` improves them. See docs/method.md.
"""
