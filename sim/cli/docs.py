"""onirim docs"""

from pathlib import Path

import click

from sim import parsing
from sim.errors import unknown

PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the project's docs/.
MANUAL = PACKAGE / "manual" if (PACKAGE / "manual").is_dir() else PACKAGE.parent / "docs"


@click.command("docs")
@click.argument("page", required=False)
def command(page: str | None) -> None:
    """List the manual's pages, or show one.

    \b
      onirim docs policies
    """
    pages = {path.stem: path.read_text("utf-8") for path in sorted(MANUAL.glob("*.md"))}
    if page is None:
        for name, text in pages.items():
            click.echo(f"{name:<14}{text.splitlines()[0].removeprefix('# ')}")
    elif (name := parsing.dashed(Path(page).stem)) in pages:
        click.echo_via_pager(pages[name])
    else:
        raise unknown("page", name, pages, listed_by="docs")
