"""Write results as one self-contained HTML page. Needs the `project` extra."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from spacy_paradigm.errors import require
from spacy_paradigm.util.storage import write_whole

from .study import Section


def write_report(
    path: Path, title: str, note: str, chapters: Mapping[str, Sequence[Section]]
) -> None:
    jinja2 = require("jinja2", "project")
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"plot": _plot, "percent": lambda value: f"{100 * value:.1f}"}
    template = environment.from_string(
        Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    )
    write_whole(path, [template.render(title=title, note=note, chapters=chapters).encode()])


def _plot(section: Section) -> str:
    matplotlib = require("matplotlib", "project")
    figure = require("matplotlib.figure", "project").Figure((6.4, 2.8), layout="constrained")
    axes = figure.subplots()
    for (name, values), style in zip(
        section["series"].items(), ["-", "--", "-.", ":"], strict=False
    ):
        axes.plot(section["x"], [100 * value for value in values], style, marker=".", label=name)
    axes.set(xlabel=section["axis"], ylabel="Percent", ylim=(0, None))
    axes.set_xscale("log" if section.get("log") else "linear")
    axes.tick_params(which="minor", labelbottom=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right upper", frameon=False)
    svg = io.StringIO()
    with matplotlib.rc_context({"svg.hashsalt": "report", "svg.fonttype": "none"}):
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return "<svg" + svg.getvalue().partition("<svg")[2]
