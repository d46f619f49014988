"""What the expansions' pieces mean on the table. Nothing here asks a player or draws a card.

`moves.py` builds on these, and the files of `expansions/` build on that.
"""
