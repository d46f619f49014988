"""Named rule sets, and how well each is attested."""

from collections.abc import Mapping
from typing import Any, NamedTuple

PRINTED, CORROBORATED, PROVISIONAL = "printed", "corroborated", "provisional"

STANDINGS = {
    PRINTED: "stated in a transcription of the rulebook, or in published descriptions",
    CORROBORATED: "two or more independent fan programs agree",
    PROVISIONAL: "from one fan program only",
}


class Preset(NamedTuple):
    changes: Mapping[str, Any]
    standing: str
    about: str


PRESETS = {"base": Preset({}, PRINTED, "The solo game, with no expansion")}
