"""One HTML page that needs no server and no network."""

import json
from collections.abc import Sequence
from html import escape
from pathlib import Path
from string import Template

from .concepts import Thesaurus
from .links import LeftOut, Link

_FOLDER = Path(__file__).parent


def to_html(links: Sequence[Link], left_out: LeftOut, title: str, lang: str | None = None) -> str:
    """Every link is shown with its sentences, whether or not the hierarchy has room for it."""
    for link in links:
        if link.label == "unrelated":
            left_out.add(link, "labelled 'unrelated'")
    thesaurus = Thesaurus(links, LeftOut())
    concepts = {concept: number for number, concept in enumerate(thesaurus.concepts)}
    terms = [(term, number) for concept, number in concepts.items() for term in concept.terms]
    numbers = {term.text.lower(): number for number, (term, _) in enumerate(terms)}
    data = {
        "lang": lang or "",
        "terms": [[term.text, concept, list(term.variants.values())] for term, concept in terms],
        "broader": [[concepts[parent] for parent in concept.broader] for concept in concepts],
        "links": [
            [
                *(numbers[key] for key in link.key),
                link.label,
                round(link.score, 2),
                link.checked,
                link.reason,
                link.sentences,
            ]
            for link in thesaurus.links
        ],
    }
    # Without a "<", no text can end the script element.
    content = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page, script = ((_FOLDER / name).read_text("utf-8") for name in ("page.html", "page.js"))
    return Template(page).substitute(title=escape(title), data=content, script=script)
