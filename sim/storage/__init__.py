"""The result folder: its manifest, tables and checkpoints. See docs/output.md."""
