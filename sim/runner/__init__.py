"""Plays games: one at a time, or in chunks on threads, with their totals merged in order."""
