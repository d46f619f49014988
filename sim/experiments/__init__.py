"""This package holds the verbs that measure strategies, with a folder for each."""
