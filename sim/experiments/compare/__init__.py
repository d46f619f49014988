"""This package holds `compare`."""
