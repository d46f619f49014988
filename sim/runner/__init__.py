"""Plays chunks of games, merges their tallies and keeps the result folder."""
