"""This package loads, checks and compiles policies, and puts strategies together from them."""
