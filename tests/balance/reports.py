"""Reports for the tests, runs to hold them against, and ways to read them."""

from html.parser import HTMLParser

import pandas as pd

import sim
from sim.output.text import rows_of

SEED, GAMES = 5, 600
BEGINNER, PRACTISED = "fallible:skill=0.38", "fallible:skill=0.72"


def report(*strategies, games=GAMES, **options):
    return sim.report(*strategies, games=games, seed=SEED, progress=False, **options)


def alone(strategy="basic", games=GAMES, **settings):
    """Return each game of a run made apart from any report."""
    options = {"seed": SEED, "per_game": True, "progress": False}
    return sim.run(strategy, games=games, rules=settings, **options).games


def row(table, **wanted):
    (found,) = rows_of(table[(table[list(wanted)] == pd.Series(wanted)).all(axis=1)])
    return found


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.ids, self.text = set(), [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]
        self.ids |= {value for name, value in attrs if name == "id"}

    def handle_data(self, data):
        self.text += data
