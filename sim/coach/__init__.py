"""This package holds the features about single games: advice, replays, reviews and play.

`advise`, `replay`, `review`, `game_review` and `play` each hold one feature with its text, and
`game` holds `sim.Game`. Moves are rated by a network in `costs`, and by playing on in `rollouts`.
"""
