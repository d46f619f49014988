"""This package holds `sweep`."""
