"""Imports matplotlib, which by itself refuses if MPLBACKEND names a backend that it lacks.

Our plots need no backend. Import this before any module that draws.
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
    with suppress(ValueError):  # a backend that exists still serves the user's own plots
        matplotlib.rcParams["backend"] = _backend
