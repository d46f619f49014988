"""This package holds policies for one slot each: the ideas that players argue about."""
