"""Points an error at the user's own file and line."""

import re
import sys
import traceback

from sim.compiler import Record
from sim.compiler.origins import is_users_file
from sim.errors import InputError, closest

NOT_IN_THE_API = re.compile(r"cannot import name '(\w+)' from 'sim.policy'")


def describe_failure(error: BaseException, fallback: str) -> str:
    """One line for an exception in a user's code: where, and what."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users_file(f.filename)]
    where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else fallback
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    notes = "".join(f" ({note})" for note in getattr(error, "__notes__", ()))
    return f"{where}: {kind}{_with_suggestion(error)}{notes}"


def _with_suggestion(error: BaseException) -> str:
    """For a name that the policy API lacks, the nearest that it has."""
    offered: list[str] = sys.modules["sim.policy"].__all__
    text, wanted = str(error), getattr(error, "name", None) or ""
    if isinstance(error, NameError) and wanted in offered:
        return f"{text}; import it from sim.policy"
    if isinstance(error, ImportError) and (match := NOT_IN_THE_API.match(text)):
        text, wanted = match[0], match[1]
    elif isinstance(error, AttributeError) and isinstance(error.obj, Record):
        offered = [name for name in dir(error.obj) if name[0] != "_" and not hasattr(Record, name)]
    else:
        return text
    nearest = closest(wanted, offered)
    hint = f"did you mean {nearest!r}?" if nearest else "see `onirim docs policies`"
    return f"{text}; {hint}"
