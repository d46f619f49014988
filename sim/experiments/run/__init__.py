"""This package holds `run`, which measures how often a strategy wins and how it loses."""
