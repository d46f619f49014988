"""A small value network: a position in, the chance of winning out. See docs/strong-play.md."""
