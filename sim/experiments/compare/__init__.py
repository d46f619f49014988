"""This package holds `compare`, which says which strategy is better, by how much, and why."""
