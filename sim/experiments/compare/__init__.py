"""The verb `compare`: which strategy is better, by how much, and why."""
