"""This package trains the value network by self-play. See docs/strong-play.md."""
