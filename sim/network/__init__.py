"""A small value network: a position in, the chance of winning out. See docs/strong-play.md."""

from pathlib import Path

from sim.native.cache import source_digest

NETWORK_DIGEST = source_digest(Path(__file__).parent.glob("*.py"))
