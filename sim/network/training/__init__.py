"""Training the value network by self-play. See docs/method.md.

`selfplay` plays a game, and `learning` turns it into a gradient, with the help of `luck`. `adam`
and `upkeep` change the weights, and `trainer` runs them all.
"""
