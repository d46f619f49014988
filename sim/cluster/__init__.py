"""Playing chunks of games on a Dask cluster. See docs/commands.md."""
