"""This package holds intervals and tests. It knows nothing of Onirim."""
