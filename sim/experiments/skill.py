"""The programs that stand for people of three levels of skill, under any rules."""

BEGINNER, PRACTISED = "basic", "tabletop"
NEAR_BEST = "learned"
# Those two know only the base game's cards. Elsewhere `fallible` stands in, at their base rates.
ANY_BEGINNER, ANY_PRACTISED = "fallible:skill=0.38", "fallible:skill=0.72"
LEVELS = {
    BEGINNER: "beginner",
    ANY_BEGINNER: "beginner",
    PRACTISED: "practised",
    ANY_PRACTISED: "practised",
    NEAR_BEST: "near-best",
}


def players(is_expanded: bool) -> list[str]:
    """Return the three levels' strategies, weakest first, with or without more than base cards."""
    if is_expanded:
        return [ANY_BEGINNER, ANY_PRACTISED, NEAR_BEST]
    return [BEGINNER, PRACTISED, NEAR_BEST]


def pace_setter(is_expanded: bool) -> str:
    """Return who measures a game's length. A network that is sure to win is in no hurry."""
    return "expert" if is_expanded else PRACTISED
