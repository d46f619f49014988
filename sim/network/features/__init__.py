"""A position as the network sees it: a few active features for each colour and for the whole.

All colours share their features, so what is learned about red holds for blue. Stored weights name
their feature set, so a released set never changes.
"""
