"""The verb `tune`: a strategy made stronger by a search of its parameters."""
