"""Confidence intervals and statistical tests. It knows nothing of Onirim."""
