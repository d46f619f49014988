"""The rules of Onirim, and the driver that plays them.

Start at `turn.py`. The base rules call the expansions at the points that `moments.py` names, and
`box.py` lists the expansions. Nothing here knows of particular policies, files or pandas.
"""

from importlib import import_module
from pkgutil import iter_modules

from sim.game import box

# Importing a module's files is what adds its rules to the moments, and its features to the network.
for _name in box.MODULES:
    for _file in iter_modules(import_module(f"sim.game.expansions.{_name}").__path__):
        import_module(f"sim.game.expansions.{_name}.{_file.name}")
import_module("sim.game.features.bottom")
import_module("sim.game.new_cards.features")
import_module("sim.game.new_cards.rules")
