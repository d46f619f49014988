"""Policies loaded, checked and compiled, and put together into strategies."""
