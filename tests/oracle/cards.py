"""Cards are strings: "red sun", "blue door", "nightmare"."""

COLOURS = ("red", "blue", "green", "brown")
SYMBOLS = ("sun", "moon", "key")
NIGHTMARE = "nightmare"
DENIZENS = (
    *("architect", "cyclobot", "squirrel spies", "harpoon hunter"),
    *("hammer bird", "chromatic chaos", "mirror", "treasure keeper"),
)
KINDS = (*SYMBOLS, "glyph", "door", "tower 3", "tower 4", "tower 5")
ORDER = [
    *(f"{colour} {kind}" for colour in COLOURS for kind in KINDS),
    *(f"crossroad {symbol}" for symbol in SYMBOLS),
    *("oniverse door", NIGHTMARE, "lost dream", "happy dream", "dead end", *DENIZENS),
    *("sphinx", "diver", "confusion"),
]


def colour(card):
    return card.split()[0]


def kind(card):
    return card.split()[-1]


def is_location(card):
    return kind(card) in (*SYMBOLS, "glyph")


def is_key(card):
    return kind(card) == "key"


def is_door(card):
    return kind(card) == "door"


def distinct(cards):
    """One of each card, in card order."""
    return sorted(set(cards), key=ORDER.index)


def full_deck(settings):
    deck = [NIGHTMARE] * settings["nightmares"]
    for name in COLOURS:
        deck += [f"{name} door"] * settings["doors_per_colour"]
        for symbol in SYMBOLS:
            deck += [f"{name} {symbol}"] * settings[f"{name}_{symbol}s"]
    return deck
