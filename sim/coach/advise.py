"""The verb `advise`: one position's choices ranked by roll-outs, and the advice in words."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sim import parsing
from sim.coach import questions, saved_game
from sim.coach.evaluation import Evaluation
from sim.coach.evaluator import Evaluator
from sim.coach.questions import Move, is_forced, is_pass, moves_from, script_for
from sim.coach.replay import saved_files
from sim.coach.stepping import SteppedGame
from sim.coach.typed_input import CardsLike, is_typed, typed_start
from sim.compiler import lowest_bit
from sim.errors import InputError
from sim.game import formatting
from sim.game.base import PROPHECY_DISCARD, PROPHECY_ORDER
from sim.game.box import BY_NAME, DECISIONS
from sim.game.cards import name as card_name
from sim.game.new_cards.card_set import worded_as
from sim.game.rules import Rules
from sim.game.starts import Start
from sim.game.state import choice_at
from sim.jobs import inputs
from sim.jobs.inputs import Number, RulesLike
from sim.jobs.tables import records
from sim.output import positions, text
from sim.plugins import resolve
from sim.policy.view import View
from sim.runner.player import Player
from sim.runner.progress import Progress
from sim.runner.recording import RecordedDecision, RecordedGame, record
from sim.runner.threads import Threads, worker_count

ROLLOUTS = 2000  # of each move, for a strategy that is not `learned`
ORDER_EFFORT = 0.3  # for each further place of a Prophecy

UNLISTED_CARDS_NOTE = (
    "Every card that you did not list counts as in the deck. Earlier Labyrinth cards may go in\n"
    "--discards, in any order; --deck N checks the count."
)


@dataclass(frozen=True, repr=False)
class Advice:
    """A position's ranked choices. Printing it shows the summary."""

    choices: pd.DataFrame  # a row for each, the best first
    order: list[str] | None  # in a Prophecy: what to put back after the best discard, top first
    position: dict[str, Any]
    facts: dict[str, Any]
    is_typed: bool = False

    @property
    def best(self) -> str:
        """Return the choice with the best chance, in words."""
        return str(self.choices.choice.iloc[0])

    def __repr__(self) -> str:
        return _summary(self.choices, self.order, self.position, self.facts, self.is_typed)

    def to_json(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        found = {"best": self.best, "order": self.order, "choices": records(self.choices)}
        return self.facts | {"position": self.position} | found


def advise(
    hand: CardsLike | SteppedGame = "",
    *,
    labyrinth: CardsLike = "",
    doors: CardsLike = "",
    discards: CardsLike = "",
    limbo: CardsLike = "",
    drawn: CardsLike = "",
    seen: CardsLike = "",
    top: CardsLike = "",
    run: Number | None = None,
    deck: Number | None = None,
    game: Number | None = None,
    turn: Number | None = None,
    decision: int | str | None = None,
    played_by: resolve.StrategyLike | None = None,
    strategy: resolve.StrategyLike = "learned",
    games: Number | None = None,
    seed: Number | None = None,
    rules: RulesLike = None,
    cards: inputs.CardSources = None,
    workers: int | str | None = None,
    progress: bool = True,
) -> Advice:
    """Rank a position's choices by how often `strategy` wins after each. See docs/playing.md.

    Type the position, in which every card not listed is in the deck; or pick it with `seed`,
    `game`, `turn` and `decision` from a game `played_by` some strategy, by default the same one.
    `played_by` may also be the file of a saved game. A `sim.Game` in place of `hand` gives its
    open decision.
    """
    its_rules, its_seed, its_workers = (
        inputs.rules(rules, cards),
        inputs.seed(0 if seed is None else seed),  # so that a position always gets one answer
        worker_count(workers),
    )
    count = None if games is None else parsing.games(games)
    adviser = resolve.strategy(strategy)
    given = {"hand": hand, "labyrinth": labyrinth, "doors": doors, "discards": discards}
    given |= {"limbo": limbo, "drawn": drawn, "seen": seen, "top": top}
    counts = {"run": run, "deck": deck, "turn": turn}
    source = typed = None
    if isinstance(hand, SteppedGame):
        others = game, decision, played_by, rules, cards
        if is_typed(given | counts | {"hand": ""}) or any(one is not None for one in others):
            raise InputError(
                "a Game has its own position and rules; "
                "give only strategy, games, seed, workers or progress with it"
            )
        hand._check_has_choice()
        recorded, its_rules = hand._recorded, hand.rules
        player, its_seed = Player(adviser, its_rules), hand.seed if seed is None else its_seed
        picked = RecordedDecision(hand._position, None, len(recorded.script))
        view, start = picked.view, recorded.start_at(picked, player)
    elif is_typed(given):
        _refuse_options(game=game, decision=decision, played_by=played_by)
        typed = typed_start(its_rules, given | counts, is_real=False)
        assert typed
        player, view, start = Player(adviser, its_rules), typed.view, typed.start
    else:
        _refuse_options(run=run, deck=deck)
        recorded, name = _game_to_pick_from(played_by or adviser, seed, game, turn, its_rules)
        picked, its_rules = _picked(recorded, name, turn, decision), recorded.rules
        player, its_seed = Player(adviser, its_rules), recorded.seed
        view, start = picked.view, recorded.start_at(picked, player)
        source = {"game": recorded.number, "played_by": name}

    with closing(Threads(its_workers)) as threads, closing(Progress(progress)) as bar:
        evaluator = Evaluator(player, its_seed, threads, bar)
        if count is None and not (evaluator.knows_network and len(moves_from(view)) > 1):
            count = ROLLOUTS
        found = evaluator.evaluate(start, _own_first(evaluator, start, view, count), games=count)
        order = None
        if view.decision == PROPHECY_DISCARD:
            order = _order_after(evaluator, start, found.moves[found.best], count)
    facts = {
        "strategy": adviser.name,
        "rules": str(its_rules),
        "tuned_for_other_rules": adviser.tuned_elsewhere(its_rules),
        "seed": its_seed,
        "games": max(map(len, found.won)),
        "with_network": count is None,
        "replayed": source,
    }
    asked = DECISIONS[view.decision]
    position = formatting.whole_position(view) | {"decision": asked.kind, "asked": asked.name}
    return Advice(_choices(found), order, position, facts, is_typed=typed is not None)


def _own_first(evaluator: Evaluator, start: Start, view: View, games: int | None) -> list[Move]:
    """List the moves with the strategy's own first, so that it wins a tie."""
    own = "" if games is None else _own_move(evaluator, start, view)
    return sorted(moves_from(view), key=lambda move: str(move) != own)


def _own_move(evaluator: Evaluator, start: Start, view: View) -> str:
    """Return what the strategy would do."""
    option = lowest_bit(view._options) if is_forced(view) else evaluator.suggest(start)
    if is_pass(view, choice := choice_at(view, option)):
        return _own_move(evaluator, start.then(script_for(view, choice)), view.after(choice))
    return str(Move(view, choice))


def _order_after(evaluator: Evaluator, start: Start, discard: Move, games: int | None) -> list[str]:
    """Return the rest of a Prophecy, top first.

    Orders differ by less than roll-outs alone can usually tell. So with those, each place goes to
    the strategy's own choice unless another is clearly better.
    """
    start, view = start.then(discard.script), discard.view.after(discard.choice)
    while view.decision == PROPHECY_ORDER:
        moves, place = _own_first(evaluator, start, view, games), 0
        if len(moves) > 1:
            found = evaluator.evaluate(start, moves, games=games, effort=ORDER_EFFORT)
            if games is None or found.is_clearly_worse(0):
                place = found.best
        start, view = start.then(moves[place].script), view.after(moves[place].choice)
    with worded_as(view):
        return [card_name(card) for card in view.top]


def _choices(found: Evaluation) -> pd.DataFrame:
    """Return a row for each move, the best first."""
    return pd.DataFrame(
        {
            "choice": str(found.moves[move]),
            "games": len(found.won[move]),
            "wins": int(found.won[move].sum()),
            **found.chance(move).columns("win_rate"),
            **found.gap(move, found.best).side_columns("difference"),
            "clearly_worse": found.is_clearly_worse(move),
        }
        for move in found.ranked
    )


def _refuse_options(**given: object) -> None:
    """Refuse any option that belongs to the other way of giving a position."""
    for name, value in given.items():
        if value is not None:
            option = f"--{parsing.dashed(name)}"
            raise InputError(f"a position is typed or picked from a game, not both; drop {option}")


def _game_to_pick_from(
    source: resolve.StrategyLike,
    seed: Number | None,
    game: Number | None,
    turn: object,
    rules: Rules,
) -> tuple[RecordedGame, str]:
    """Return a saved game or a strategy's game, with the name of its file or its player."""
    if files := saved_files(source):
        saved_game.refuse_other_deal(seed, game, rules)
        return saved_game.load(files[0], rules.cards).recorded, files[0].name
    if seed is None or turn is None:
        raise InputError(
            "type a position, as in --hand 'rs rm blk gs brm', "
            "or pick one from a game with --seed, --game and --turn, or from a saved game's file"
        )
    player = Player(resolve.strategy(source), rules)
    number = parsing.whole(game or 0, "the game", 0, parsing.MAX_GAMES)
    return record(player, parsing.seed(seed), number), player.strategy.name


def _picked(
    game: RecordedGame, name: str, turn: Number | None, decision: int | str | None
) -> RecordedDecision:
    """Return the decision at that point of a game, or with no turn the one that is still open."""
    events = game.playback.events
    if turn is None:
        if any(event["event"] == "end" for event in events) or decision is not None:
            raise InputError(f"give a --turn of {name}, as `replay` counts them")
        if not game.decisions[-1].is_choice:
            raise InputError(f"{name} waits for a card; go on with it, or give a --turn")
        return game.decisions[-1]
    turns = [event["turn"] for event in events] + [one.view.turn for one in game.decisions]
    first = min([1, *(one.view.turn for one in game.decisions)])  # co-op's draft is in turn 0
    its_turn = parsing.whole(turn, f"a turn of {name}'s game {game.number}", first, max(turns))
    return questions.decision_in(game.decisions, its_turn, 1 if decision is None else decision)


def _summary(
    choices: pd.DataFrame,
    order: list[str] | None,
    position: Mapping[str, Any],
    facts: Mapping[str, Any],
    has_unlisted_cards: bool,
) -> str:
    """Write the position, its choices from best to worst, and the advice."""
    source, heading = facts["replayed"], "Your position"
    if source:
        heading = (
            f"Turn {position['turn']} of game {source['game']}, played by {source['played_by']}"
        )
    played = f"played on {text.counted(facts['games'], 'time')} after each choice"
    if facts["with_network"]:
        played = (
            f"rated each choice, and played on {text.counted(choices.games.sum(), 'time')} in all"
        )
    method = (
        f"{facts['strategy']} {played}, {text.rules_phrase(facts['rules'])}, seed {facts['seed']}:"
    )
    tuning = pd.DataFrame([{name: facts[name] for name in ("strategy", "tuned_for_other_rules")}])
    return text.paragraphs(
        f"{heading}: {BY_NAME[position['asked']].question}?\n{positions.position(position)}",
        UNLISTED_CARDS_NOTE if has_unlisted_cards else "",
        f"{method}\n{_ranking(choices)}",
        _verdict(choices, order),
        text.tuning_notes(tuning),
    )


def _ranking(choices: pd.DataFrame) -> str:
    """Write a table of each choice's win rate and its gap from the best."""
    gaps = choices.assign(ci_low=choices.difference_low, ci_high=choices.difference_high)
    rows = [("Choice", "Wins", "95% interval", "Against the best", "95% interval")]
    for rank, (row, gap) in enumerate(zip(text.rows_of(choices), text.rows_of(gaps), strict=True)):
        is_behind = rank and gap.ci_low < gap.ci_high
        behind = (text.points(gap), text.points_interval(gap)) if is_behind else ("", "")
        wins = (text.rate(row), text.interval(row)) if row.ci_high else ("0%", "for certain")
        rows.append((row.choice, *wins, *behind))
    return text.columns(rows, "<>>>>")


def _verdict(choices: pd.DataFrame, order: list[str] | None) -> str:
    """Say which choice to make, and which others are too close to rule out."""
    best, *others = text.rows_of(choices)
    then = f", then put back {', '.join(order)} (top first)" if order else ""
    if not others:
        return f"The only choice: {best.choice}{then}."
    if not best.ci_high:
        return "No choice can win this game any more."
    if not choices.wins.any():
        return f"No choice won a single game, so try: {best.choice}{then}."
    close = ", ".join(row.choice for row in others if not row.clearly_worse)
    doubt = f"\nToo close to rule out, among this many choices: {close}. A large -n may tell."
    return f"Best: {best.choice}{then}.{doubt if close else ''}"
