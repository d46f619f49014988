"""The verb `run`: how often a strategy wins, and how it loses."""
