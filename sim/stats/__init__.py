"""This package holds confidence intervals and statistical tests. It knows nothing of Onirim."""
