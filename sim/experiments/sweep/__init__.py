"""This package holds `sweep`, which shows how the win rate moves with the rules."""
