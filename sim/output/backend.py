"""This module imports matplotlib, even if MPLBACKEND names a backend that is not installed.

Our plots need no backend. Import this module, or `charts`, before matplotlib itself.
"""

import os
import sys
from contextlib import suppress

from sim.errors import RunError

_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)
try:
    import matplotlib
except UnicodeDecodeError:
    raise RunError("matplotlib cannot read your matplotlibrc; save it as UTF-8") from None
finally:
    if _backend:
        os.environ["MPLBACKEND"] = _backend
if _backend:
    with suppress(ValueError):  # A backend that exists still serves the user's own plots.
        matplotlib.rcParams["backend"] = _backend
