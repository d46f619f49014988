"""The value network, which gives a position's chance of winning. See docs/method.md.

`sim.game.features` describes a position, and `model.py` has the layers. `afterstates.py` chooses
with them, among the lines of `lines.py` and the deals of `sampling.py`. `foresight.py` and
`trials.py` improve on that by playing on. `weights.py` stores a network, `shelf.py` picks one for a
rule set, and `training/` makes them.
"""
