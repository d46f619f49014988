"""The features about single games: advice, replays, reviews and play.

`advise`, `replay`, `review`, `game_review` and `play` each hold one feature with its text, and
`game` holds `sim.Game`. `evaluator` says what a move is worth, from the trials of `ratings` and
from roll-outs. `costs` takes a whole game through the trials, and `checking` through the evaluator.
"""
