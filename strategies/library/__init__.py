"""Policies for one slot each: the ideas that players argue about."""
