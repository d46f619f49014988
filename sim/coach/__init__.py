"""What a position is worth after each choice: for `advise` and `replay --review`."""
