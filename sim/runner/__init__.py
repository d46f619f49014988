"""Playing games with a strategy: one at a time, or in chunks that merge in order."""
