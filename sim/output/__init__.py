"""The result folder, and the one way to show each kind of thing.

`text` prints numbers and plain tables, and `positions` prints a position. `charts` and `panels`
draw plots, and `pages` writes HTML. `folder` and `csv_files` store a job's results.
"""
