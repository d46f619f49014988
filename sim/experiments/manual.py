"""The manual that `onirim docs` shows."""

from pathlib import Path

from sim import parsing
from sim.errors import unknown

PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the project's docs/.
MANUAL = PACKAGE / "manual" if (PACKAGE / "manual").is_dir() else PACKAGE.parent / "docs"


def contents() -> str:
    """Return a line for each page, with its name and its title. The guides come first."""
    titles = {name: text.splitlines()[0].removeprefix("# ") for name, text in _pages().items()}
    in_order = sorted(titles, key=lambda name: not titles[name].startswith("For "))
    return "\n".join(f"{name:<14}{titles[name]}" for name in in_order)


def page(typed: str) -> str:
    """Return the text of the page that has this name or file name."""
    pages, name = _pages(), parsing.dashed(Path(typed).stem)
    if name not in pages:
        raise unknown("page", name, pages, listed_by="docs")
    return pages[name]


def _pages() -> dict[str, str]:
    return {path.stem: path.read_text("utf-8") for path in sorted(MANUAL.glob("*.md"))}
