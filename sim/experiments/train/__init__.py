"""This package holds `train`, which trains a value network by self-play."""
