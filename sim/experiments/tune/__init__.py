"""This package holds `tune`."""
