"""A folder for co-op, for each expansion, and for the Little Incubus.

A folder's `__init__.py` declares what comes in the box: cards, settings, decisions, words, and its
part of the table. Its `__all__` is what policies may import. Its `rules.py` says what happens at
the moments of `sim.game.moments`. Its `features.py` describes it to the network, and its
`judging.py`, if it needs one, says which options are worth trying and what dooms a game.
"""
