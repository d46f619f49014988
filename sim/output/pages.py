"""An HTML page that needs no other file: sections of exhibits, with all text escaped."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import jinja2

from sim.output import text
from sim.output.charts import Chart, chart
from sim.output.exhibits import Exhibit, Verdict


class Section(NamedTuple):
    """A titled part of a page. A folded one opens on a click."""

    title: str
    exhibits: Sequence[Exhibit]
    is_folded: bool = False


def plots(exhibits: Iterable[Exhibit]) -> dict[str, Callable[[], Chart]]:
    """Return a function that draws each exhibit's plot, by the exhibit's name."""
    return {
        one.name: partial(chart(one.draw), one.verdict.sentence) for one in exhibits if one.draw
    }


def render(
    title: str,
    subtitle: str,
    manifest: Mapping[str, Any],
    sections: Sequence[Section],
    images: Mapping[str, bytes],
    template: str = "output/page.html",
    **context: Any,
) -> str:
    """Return a page as HTML, with each exhibit's PNG from `images` inside it.

    For more than a list of sections, name a template in the `sim` package that extends
    output/page.html, and pass what it needs as `context`.
    """
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("sim", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    encoded = {name: base64.b64encode(png).decode() for name, png in images.items()}
    context |= {"facts": manifest["facts"], "version": manifest["engine_version"]}
    context |= {"reproduce": manifest["reproduce"], "card_choices": manifest.get("card_choices")}
    if name := manifest["request"]["rules"].get("name"):
        title = f"{name}: {title}"
    return environment.get_template(template).render(
        context, title=title, subtitle=subtitle, sections=sections, images=encoded, text=text
    )


def further_plots(
    images: Mapping[str, bytes], shown: Sequence[Exhibit], abouts: Mapping[str, tuple[str, str]]
) -> list[Exhibit]:
    """Return an exhibit for each other image. `abouts` has its caption and its CSV, by kind."""
    names = [name for name in images if name not in {one.name for one in shown}]
    found = ((name, *abouts[name.partition("-")[0]]) for name in names)
    return [Exhibit(name, Verdict(about), about, data=(csv,)) for name, about, csv in found]
