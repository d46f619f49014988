"""The balance report. See docs/designing.md.

Each file in `sections` holds one section of the page: the games that it needs, its tables, its
words and its plots. They are built from `study`, `wording` and `levels`. `plan` gathers their games
into stages, `job` is the verb, and `stored` converts the reports of earlier releases.
"""
