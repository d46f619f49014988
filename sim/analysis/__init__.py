"""Turns totals into statistics and pandas tables. It knows nothing of the terminal."""
