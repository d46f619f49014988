"""This package holds `tune`, which makes a strategy stronger by searching its parameters."""
