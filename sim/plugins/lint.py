"""Finds slips in a plug-in's source that would run without error, and play the wrong policy."""

import ast
import re
import sys
from functools import cache

from sim.errors import InputError, notices

ROW_OF_COUNTS = re.compile(r"(?!self\.|memory\.|params\.)\w+\.(hand|deck|limbo|discards)")
NAMES_FOR_COUNTS = ("copies", "count")
EXAMPLES = {"colour": "RED", "symbol": "SUN"}


@cache  # a job may load a file many times, and each notice is worth giving once
def check_source(source: bytes, file: str, not_imported: frozenset[str]) -> None:
    """`not_imported` names the files beside it that loading it did not run."""
    nodes = list(ast.walk(ast.parse(source)))
    ours = EXAMPLES.keys() - {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        match node:
            case ast.ImportFrom(module=str(module)) | ast.Import([ast.alias(module), *_]) if (
                module in not_imported and module in sys.modules
            ):
                notices.warning(
                    f"Note: {file}, line {node.lineno}: {module} is a library's module here, not "
                    f"the {module}.py beside it. To import that file, rename it."
                )
            case ast.For(target, walked) | ast.comprehension(target, walked):
                if ast.unparse(target) not in NAMES_FOR_COUNTS:
                    _check_walk(walked, file)
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[ast.Attribute() as walked]):
                _check_walk(walked, file)
            case ast.Compare(
                left=ast.Call(func=ast.Name(id=function)),
                comparators=[ast.Constant(str()) | ast.Tuple([ast.Constant(str()), *_])],
            ) if function in ours:
                raise InputError(
                    f"{file}, line {node.lineno}: {function}() gives a number, which never equals "
                    f"text; compare it with a constant of sim.policy, such as {EXAMPLES[function]}"
                )


def _check_walk(walked: ast.expr, file: str) -> None:
    """Warn if a row of counts is being read as if it listed cards."""
    if ROW_OF_COUNTS.fullmatch(row := ast.unparse(walked)):
        notices.warning(
            f"Note: {file}, line {walked.lineno}: {row} holds counts, not cards. {row}[card] is "
            "the copies of a card, and each(view.held) gives the cards in hand."
        )
