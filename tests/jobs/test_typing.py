"""Whatever a prompt lists, or the manual documents, can be typed and means what it says."""

import random
import re
from pathlib import Path

import pytest

import sim
from sim.coach import menu, real_table, saved_game
from sim.coach.prompt import Prompt
from sim.coach.saved_game import SavedGame
from sim.game.box import DECISIONS, PRESETS
from tests.cards.samples import HEADER, written
from tests.support import EXAMPLE_CARDS

LETTERS = {"red": "r", "blue": "bl", "green": "g", "brown": "br", "moon": "m", "key": "k"}
VERBS = {"play": "p", "discard": "d", "build": "p", "store": "s", "use": "u", "cast": "c"}
VERBS |= {"pay with": "pay", "open it with": "open", "put": "put"}
CARD = re.compile(
    r"(?:(?P<verb>play|discard|build|store|use|cast|pay with|open it with|put(?=.* next)) )?"
    r"(?P<name>[a-z]+(?: [a-z]+)*?(?: \d+)?)(?: next)?"
)

LABELS = (
    ("0", "1", "2"),
    ("2 cards", "1 card", "#1", "#2", "3."),
    ("deck", "discards", "hint", "why", "help", "?", "undo", "quit", "q", "exit"),
    ("undo 2", "why not", "/deck", "Deck"),
    ("Pay", "pay", "a, b", "a b", "a-b", "a  b", ",", "-", "choose pay", "yes"),
    ("go", "go north", "n", "rs", "pass", "it", " ".join("x" * 40)),
)
# Spreading a tuple keeps these cards in plain Python, so nothing is compiled for them.
CARDS = f"""{HEADER}LABELS = {LABELS}


@dream(copies=6)
def why_not(effect):
    for labels in LABELS:
        effect.choose(*labels)


@held(copies=4)
def lantern(effect):
    effect.choose(*LABELS[0])
    effect.look_at_top(3)
    effect.move(SEEN, DISCARDS, optional=True)


@held(copies=3)
def exit(effect):
    effect.choose(*LABELS[0])


@held(copies=3)
def the_fool_on_a_hill(effect):
    effect.choose(*LABELS[0])
"""


@pytest.fixture(autouse=True)
def no_saving(monkeypatch):
    monkeypatch.setattr(SavedGame, "save", lambda saved, path: path)


def type_at(game, *lines):
    """Type some lines at a game's open decision, and return their moves and all that was shown."""
    saved, shown, left = SavedGame([game]), [], list(lines)

    def ask(_):
        if not left:
            raise EOFError
        return left.pop(0)

    Prompt(saved, Path("unused.json"), None, False, shown.append, ask).run()
    return saved, "\n".join(shown)


def shown_after(game, *lines):
    return type_at(game, *lines)[1]


def meaning(game, line):
    """What a line does, as taking it back tells."""
    saved, shown = type_at(game, line)
    if not saved.moves or "Sorry" in shown:
        return shown
    made = []
    while saved.moves:
        made.insert(0, saved.undo())
    return ", then ".join(made)


def short_names(name, others):
    """The manual's ways to write a name, but for those that fit another as well."""

    def forms(full):
        first, *rest = words = full.split()
        initials = "".join(LETTERS.get(one, one if one.isdigit() else one[0]) for one in words)
        starts = [full[:3]] if first not in (*LETTERS, "why") else []  # `why` is a command
        letters = [initials] if rest or full in LETTERS or full == "nightmare" else []
        return {full, "-".join(words), *starts, *letters}

    return sorted(forms(name).difference(*(forms(one) for one in others if one != name)))


def ways_to_choose(number, label, labels):
    yield from (label, number, f"{number}.", f"{number} {label}")
    if tuple(labels) in LABELS:  # these differ so little that they have no other forms
        return
    yield label.upper()
    if label.startswith("pass"):
        yield from ("no", "pass")
    if label == "leave it shut":
        yield from ("no", "leave")
    if label == "yes" or (label.startswith("open it") and len(labels) == 2):
        yield from ("yes", "y")
    cards = [CARD.fullmatch(one) for one in labels]
    card = CARD.fullmatch(label)
    if card and label not in ("pass", "yes", "leave it shut"):
        for short in short_names(card["name"], [one["name"] for one in cards if one]):
            if card["verb"]:
                yield from (f"{card['verb']} {short}", f"{VERBS[card['verb']]} {short}")
            if card["verb"] in (None, "pay with", "open it with", "put"):
                yield short


def is_new(move, tried):
    """Note a kind of answer as tried. A red Sun stands for the Suns of every colour."""
    kind = (
        move.view.decision,
        re.sub(r"\b(red|blue|green|brown) |(?<=[a-z]{4}) \d+$", "", move.label),
    )
    is_untried = kind not in tried
    tried.add(kind)
    return is_untried


def check_choices(game, moves, tried):
    labels = [move.label for move in moves]
    for place, move in enumerate(moves, 1):
        if is_new(move, tried):
            listing = shown_after(game).rpartition("\nChoose ")[2]
            number = re.search(rf" (#*{place})  {re.escape(move.label)}(  |$)", listing, re.M)[1]
            for line in ways_to_choose(number, move.label, labels):
                assert meaning(game, line) == move.label, (line, labels)


def check_pieces(game, moves, tried):
    names = [move.word for move in moves]
    for move in moves:
        if is_new(move, tried):
            for line in short_names(move.word, names):
                assert meaning(game, line) == move.label, (line, names)


def play_and_check(rules, is_real, games, tried):
    """Play at random, and at each new kind of answer try every way to type it."""
    dice = random.Random(1)
    for number in range(games):
        first = sim.Game._at_real_table(rules) if is_real else sim.Game(rules, seed=1, game=number)
        saved = SavedGame([first])
        while not (game := saved.game).over:
            if game.slot:
                entries = menu.entries(game)
                check_choices(game, [entry.move for entry in entries], tried)
            else:
                entries = [menu.Entry(move, (move,)) for move in real_table.possible(game)]
                check_pieces(game, [entry.move for entry in entries], tried)
            saved.make(dice.choice(entries))
        Path("game.json").write_bytes(saved.to_bytes())
        assert saved_game.load(Path("game.json"), rules.cards).recorded == saved.recorded
    return {DECISIONS[decision].name for decision, _ in tried}


@pytest.mark.parametrize("is_real", [False, True])
def test_under_every_preset(is_real):
    tried = set()
    for preset in PRESETS:
        asked = play_and_check(sim.rules(preset), is_real, 1, tried)
    assert {"door", "build", "collapse", "cast", "rally", "free", "choose"} <= asked
    assert ("goal shown" in asked) == is_real


@pytest.mark.slow
def test_at_every_kind_of_decision():
    tried = set()
    # Short series gain many Doors, even at random, and so lead to the rare decisions.
    for rules in (
        sim.rules("all+coop+promos", series_length=2, nightmares=4),
        sim.rules("premonitions-harder", series_length=1, nightmares=4),
        sim.rules("oniverse+premonitions", happy_dreams=12, denizens=16),
        sim.rules("incubus-apprentice"),
        sim.rules("mirrors", cards=EXAMPLE_CARDS / "cave_in.py"),
    ):
        play_and_check(rules, False, 12, tried)
        asked = play_and_check(rules, True, 2, tried)
    assert {one.name for one in DECISIONS if one.question} - asked == set()


@pytest.mark.parametrize("is_real", [False, True])
def test_with_a_designers_cards_and_labels(is_real):
    tried = set()
    play_and_check(sim.rules(cards=written(CARDS)), is_real, 1, tried)
    labels = {label for _, label in tried}
    assert {"discard lantern", "discard exit", "quit", "0", "a  b", "go north"} <= labels


def at_labels(number):
    """A real table at which a card offers one of the sets of labels."""
    game = sim.Game._at_real_table(sim.rules(cards=written(CARDS)))
    for answer in (*["red sun"] * 5, "red sun", "why not"):  # a hand, a play and a draw
        game.step(answer)
    for _ in range(number):
        game.step(0)
    return game


def test_a_label_that_is_a_number_is_not_taken_for_a_place_in_the_list():
    game = at_labels(0)
    assert [meaning(game, line) for line in ("2", "#2")] == ["2", "1"]
    assert "Type #1 to #3" in shown_after(game, "3")


def test_a_command_that_a_label_hides_takes_a_slash():
    game = at_labels(2)
    assert "For the command, type /deck." in shown_after(game)
    assert "The deck holds" in shown_after(game, "/deck")
    assert "The deck holds" not in shown_after(game, "/quit", "/deck")
    assert "chooses 'quit'" in shown_after(game, "quit")
    assert "chooses 'quit'" not in shown_after(game)  # at the end of the input


def test_a_label_as_listed_comes_before_the_start_of_a_longer_one():
    assert meaning(at_labels(5), "go n") == "go, then nightmare"
