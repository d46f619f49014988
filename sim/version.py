"""This module holds the release number."""

__version__ = "1.1.0"
