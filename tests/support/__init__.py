"""What several tests share."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
EXAMPLE_CARDS = ROOT / "docs" / "examples" / "cards"
BRIEFLY = (256, 128, 64)  # the games for which the tests adapt a network
