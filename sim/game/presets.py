"""Named rule sets, and how well each is attested."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sim.game.rules import EXPANSIONS, INCUBUS_LEVELS, Rules

PRINTED, CORROBORATED, PROVISIONAL = "printed", "corroborated", "provisional"

STANDINGS = {
    PRINTED: "stated in a transcription of the rulebook, or in published descriptions",
    CORROBORATED: "two or more independent fan programs agree",
    PROVISIONAL: "from one fan program only",
}


class Preset(NamedTuple):
    """A named set of changes to the base game, with how well it is attested."""

    changes: Mapping[str, Any]
    standing: str
    about: str


PRESETS = {
    "base": Preset({}, PRINTED, "The solo game, with no expansion"),
    "coop": Preset({"coop": True}, PRINTED, "Two players, co-operative"),
    "glyphs": Preset({"glyphs": True}, PRINTED, "A fourth symbol, Incantations and twelve Doors"),
    "crossroads": Preset({"crossroads": "on"}, CORROBORATED, "Wild Locations, and Dead Ends"),
    "crossroads-hard": Preset(
        {"crossroads": "hard"}, CORROBORATED, "A Crossroad only as a series' second card"
    ),
    "towers": Preset({"towers": "on"}, CORROBORATED, "Also build a row of four Towers"),
    "towers-hard": Preset({"towers": "hard"}, CORROBORATED, "Nightmares strike a finished row too"),
    "book": Preset({"book": "on"}, PRINTED, "Doors in a fixed order, and spells"),
    "book-hard": Preset({"book": "hard"}, CORROBORATED, "Dearer spells"),
    "premonitions": Preset(
        {"premonitions": True}, PROVISIONAL, "Penalties for Doors; Happy Dreams"
    ),
    "premonitions-hard": Preset(
        {"premonitions": True, "premonitions_face_up": 5}, PROVISIONAL, "Five Premonitions face up"
    ),
    "premonitions-harder": Preset(
        {"premonitions": True, "premonitions_face_up": 6}, PROVISIONAL, "Six Premonitions face up"
    ),
    "oniverse": Preset({"oniverse": True}, PROVISIONAL, "A ninth Door, and Denizens to rally"),
    "dreamcatchers": Preset({"dreamcatchers": "on"}, PROVISIONAL, "Also catch four Lost Dreams"),
    "dreamcatchers-hard": Preset({"dreamcatchers": "hard"}, PROVISIONAL, "No Failsafe Books"),
    "incubus-new-dreamwalker": Preset(
        {"incubus": "new-dreamwalker"}, PROVISIONAL, "Cancel one Nightmare"
    ),
    "incubus-apprentice": Preset(
        {"incubus": "apprentice"}, PROVISIONAL, "Cancel a Nightmare for a charge of one Location"
    ),
    "incubus-true-dreamwalker": Preset(
        {"incubus": "true-dreamwalker"}, PROVISIONAL, "The same, for a charge of two"
    ),
}
PRESETS["all"] = Preset(
    {name: PRESETS[name].changes[name] for name in EXPANSIONS}, PROVISIONAL, "The seven expansions"
)

# Other things that people type.
ALIASES = {level: f"incubus-{level}" for level in INCUBUS_LEVELS[1:]}
ALIASES |= {"incubus": "incubus-new-dreamwalker", "co-op": "coop"}


def standing(rules: Rules) -> str:
    """That of the least attested part in play."""
    in_play = (
        preset.standing
        for preset in PRESETS.values()
        if all(rules[name] == value for name, value in preset.changes.items())
    )
    return max(in_play, key=list(STANDINGS).index)
