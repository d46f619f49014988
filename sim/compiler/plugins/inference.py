"""Type inference for users' functions: it takes mixed tuples, and reports every fault."""

from types import SimpleNamespace
from typing import Any

from numba.core import errors, ir, types
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NopythonTypeInference
from numba.core.typeinfer import TypeInferer

from sim.compiler.plugins import operations
from sim.compiler.plugins.subset import Cause, Unsupported, refusals


class Untyped(errors.TypingError):
    """A helper's faults. numba goes on, since a later round may call it with wider types."""

    def __init__(self, causes: list[Cause]) -> None:
        super().__init__("a helper cannot be compiled")
        self.causes = causes


class WideningContext:
    """numba's typing context, but a tuple such as (1.0, 3) that is walked counts as floats.

    Only the signature of that operation changes, so numba converts the tuple for it alone. At a
    constant index, or unpacked, an integer stays one.
    """

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, callee: Any, arguments: Any, keywords: Any) -> Any:
        """Return the signature of a call, or of an operator."""
        arguments = operations.as_walked(callee, arguments)
        return self._context.resolve_function_type(callee, arguments, keywords)


@register_pass(mutates_CFG=True, analysis_only=False)
class StrictTypeInference(NopythonTypeInference):
    """numba's type inference, followed by a survey of the whole function if it fails."""

    _name = "strict_type_inference"

    def run_pass(self, state: Any) -> bool:
        context, state.typingctx = state.typingctx, WideningContext(state.typingctx)
        try:
            return bool(super().run_pass(state))
        except errors.ForceLiteralArg:  # numba's way to ask for another try
            raise
        except Exception as error:
            causes = Survey(state).causes()
            if not causes:
                raise
            if isinstance(error, errors.TypingError) and not state.func_id.func.is_root:
                raise Untyped(causes) from error
            raise Unsupported(causes) from error
        finally:
            state.typingctx = context


class Survey(TypeInferer):
    """Type inference that goes on past each fault, where numba's stops at the first.

    A statement is judged only if all that it reads has a type, so a fault is not blamed on those
    that follow from it. A fault that lies behind another in that way stays hidden.
    """

    def __init__(self, state: Any) -> None:
        super().__init__(state.typingctx, state.func_ir, errors.WarningsFixer(errors.NumbaWarning))
        self._state = state
        self._statements = [one for block in self.blocks.values() for one in block.body]
        self._errors: dict[Any, Exception] = {}  # by statement
        self._failed_calls: dict[Any, Exception] = {}

    def causes(self) -> list[Cause]:
        """Return the faults in typing, in the helpers, and in the operations that have types."""
        state = self._state
        target = state.targetctx.target
        with self.context.callstack.register(target, self, state.func_id, state.args):
            self._infer()
        typemap = {name: one.type for name, one in self.typevars.items() if _is_known(one.type)}
        causes, steps = [], []
        for statement in self._statements:
            read = operations.names_read(statement)
            # None may be all that is left of a variable whose other values have no type.
            if any(typemap.get(name, types.none) == types.none for name in read):
                continue
            if statement in self._errors:
                causes += _causes_of(self._errors[statement], statement)
            elif all(variable.name in typemap for variable in statement.list_vars()):
                steps += operations.read_operations([statement], typemap)
        stores = {one: its.signature for one, its in self.calls if hasattr(its, "signature")}
        typed = SimpleNamespace(typemap=typemap, calltypes=stores)
        return causes + refusals(steps, operations.possible_ints(steps), state.func_id.func, typed)

    def _infer(self) -> None:
        """Find all the types that can be found, and the errors that remain in the last round."""
        for index, name in enumerate(self.func_ir.arg_names):
            self.seed_argument(name, index, self._state.args[index])
        constraints: list[tuple[ir.Stmt, Any]] = []
        unreadable = {}
        for statement in self._statements:
            try:
                self.constrain_statement(statement)
            except Exception as error:  # such as a global that has no type
                unreadable[statement] = _refusal_in(statement) or error
            added = self.constraints.constraints[len(constraints) :]
            constraints += [(statement, constraint) for constraint in added]

        before = None
        while before != self.get_state_token():
            before, self._errors = self.get_state_token(), dict(unreadable)
            for statement, constraint in constraints:
                try:
                    constraint(self)
                except Exception as error:
                    self._errors[statement] = error
                    if isinstance(error, Unsupported) and error.result:
                        self.add_type(statement.target.name, error.result, statement.loc)

    def resolve_call(self, callee: Any, arguments: Any, keywords: Any) -> Any:
        """Return a call's signature, without compiling a faulty helper again in each round."""
        call = callee, tuple(arguments), tuple(dict(keywords).items())
        if call in self._failed_calls:
            raise self._failed_calls[call]
        try:
            return super().resolve_call(callee, arguments, keywords)
        except Exception as error:
            self._failed_calls[call] = error
            raise


def _refusal_in(statement: ir.Stmt) -> Unsupported | None:
    """Return the refusal that an earlier pass has put in the place of a value, if any."""
    if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Global):
        value = statement.value.value
        return value if isinstance(value, Unsupported) else None
    return None


def _is_known(kind: Any) -> bool:
    """Return whether a type was found in full, as that of a list with unknown items was not."""
    return kind is not None and kind.is_precise()


def _causes_of(error: Exception, statement: ir.Stmt) -> list[Cause]:
    """Return the causes behind a statement's error, which are a helper's if it calls one."""
    if isinstance(error, Unsupported | Untyped):
        return [cause.reached_from(statement) for cause in error.causes]
    return [Cause(error).reached_from(statement)]
