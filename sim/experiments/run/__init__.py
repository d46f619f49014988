"""This package holds `run`."""
