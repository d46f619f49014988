"""Compiles a user's function with Python's meaning, where numba would give it another.

subset.py    refuses what numba does differently whatever the values
guards.py    makes the code give up on a value that it cannot treat as Python does
unbound.py   does the same for a variable that is read before it is set

Whatever is refused or given up is left to plain Python.
"""

from typing import Any

from numba.core import typed_passes, untyped_passes

from sim.compiler.fragments import FragmentCompiler, remove_pass
from sim.compiler.plugins.strict.conversions import ReplaceConversions
from sim.compiler.plugins.strict.guards import GuardedLowering, sources, take_reason
from sim.compiler.plugins.strict.numpy_scalars import NumpySources
from sim.compiler.plugins.strict.passes import Unsupported
from sim.compiler.plugins.strict.subset import CheckSubset
from sim.compiler.plugins.strict.unbound import GuardUnbound

__all__ = ["NumpySources", "StrictCompiler", "Unsupported", "sources", "take_reason"]


class StrictCompiler(FragmentCompiler):
    """The compiler for users' functions: numba's, with the refusals and the guards."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(GuardUnbound, untyped_passes.InlineClosureLikes)
        pipeline.add_pass_after(ReplaceConversions, GuardUnbound)
        pipeline.add_pass_after(CheckSubset, typed_passes.NopythonTypeInference)
        pipeline.add_pass_after(GuardedLowering, typed_passes.NativeLowering)
        remove_pass(pipeline, typed_passes.NativeLowering)
        return [pipeline]
