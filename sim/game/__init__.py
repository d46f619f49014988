"""This package holds the rules of Onirim, and the driver that plays them.

Start at `turn.py`. The base rules call the expansions at the points that `moments.py` names, and
`box.py` lists the expansions. Nothing here knows of particular policies, files or pandas.
"""

from importlib import import_module

from sim.game import box

# Importing an expansion's rules is what adds them to the moments.
for _name in box.MODULES:
    import_module(f"sim.game.expansions.{_name}.rules")
import_module("sim.game.new_cards.rules")
