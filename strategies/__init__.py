"""The built-in strategies: ordinary plug-ins, there to be read and copied."""
