"""The verb `sweep`: how the win rate moves with the rules."""
