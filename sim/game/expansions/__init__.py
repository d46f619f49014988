"""Two players, the seven expansions and the Little Incubus: a file for each. See docs/rules.md.

The base game calls the functions marked `@expansion`, which do nothing unless their part of the
box is in play. What their pieces mean on the table is in `sim.game.pieces`.
"""
