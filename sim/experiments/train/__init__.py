"""This package holds `train`."""
