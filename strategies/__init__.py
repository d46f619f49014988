"""The built-in strategies and policies: ordinary plug-ins, there to be read and copied."""
