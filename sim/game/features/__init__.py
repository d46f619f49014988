"""A position as the network sees it: a few active features out of many.

Features come in named blocks. A file of weights stores each block under its name, and a network
that lacks one plays as if its weights were 0. So a block can be added at any time, but a released
block never changes its shape or meaning. Each module has its own in its `features.py`.
"""
