"""This package compiles a user's function, where that means exactly what Python means."""
