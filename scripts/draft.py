"""Draft each language's thesaurus with the starter, and make a page to browse it."""

from pathlib import Path

import srsly
import xxhash

from spacy_paradigm.lang.pack import installed_pack
from spacy_paradigm.pipeline.pipelines import load_relations
from spacy_paradigm.thesaurus.discover import discover
from spacy_paradigm.thesaurus.draft import with_variants, write_file
from spacy_paradigm.thesaurus.export.links import LeftOut, read_links, select
from spacy_paradigm.thesaurus.export.page import to_html
from spacy_paradigm.util.storage import write_json, write_whole

from .inputs import CORPUS, read_inputs, run

DRAFTS = Path("drafts")
# The hash of each draft as it was written, which tells whether a person has changed it since.
WRITTEN = CORPUS / "drafts.json"


def main() -> None:
    DRAFTS.mkdir(exist_ok=True)
    written = srsly.read_json(WRITTEN) if WRITTEN.exists() else {}
    for inputs in read_inputs():
        draft, page = DRAFTS / f"{inputs.lang}.tsv", DRAFTS / f"{inputs.lang}.html"
        if not installed_pack(inputs.lang).starter:
            print(f"'{inputs.lang}' has no starter. Use discover with training/{inputs.lang}.")
            continue
        if draft.exists() and _digest(draft) != written.get(inputs.lang):
            print(f"Kept {draft}, which may hold your review. Move it away to get a new draft.")
        else:
            classifier = load_relations(None, inputs.lang, Path(inputs.index)).classifier
            write_file(draft, with_variants(classifier, discover(classifier)))
            written[inputs.lang] = _digest(draft)
            write_json(WRITTEN, written)
        left_out = LeftOut()
        links = select(read_links(draft, "utf-8", None), 0, left_out)
        title = f"Draft thesaurus ({inputs.lang})"
        write_whole(page, [to_html(links, left_out, title, inputs.lang).encode()])
        print(f"{draft} has {len(links):,} related pairs. Open {page} to browse them.")


def _digest(path: Path) -> str:
    return xxhash.xxh3_64_hexdigest(path.read_bytes())


if __name__ == "__main__":
    run(main)
