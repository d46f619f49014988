"""This module holds the release number."""

__version__ = "1.2.0"
