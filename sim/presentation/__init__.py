"""Shows tables as terminal text, plots and pages. It knows nothing of how games are run."""
