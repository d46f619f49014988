"""This package holds the result folder, and the one way to show each kind of thing."""
