"""Stand in for the tagger, lemmatizer or sentence splitter that a pipeline lacks."""

import numpy as np
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..corpus.read.docs import check_language
from ..corpus.tag.fast import choose_readings
from ..lang.pack import Pack
from ..lang.rules import rules_for
from ..lang.tags import PLAIN, UPOS


def tagged(doc: Doc, pack: Pack) -> Doc:
    """The Doc itself, or a copy whose gaps are filled as in fast tagging."""
    has_sentences = doc.has_annotation("SENT_START")
    if has_sentences and all(
        doc.has_annotation(name, require_complete=True) for name in ("LEMMA", "POS")
    ):
        return doc
    check_language(doc, pack.lang)
    if has_sentences:
        starts = [bool(token.is_sent_start) for token in doc]
    else:
        (starts,) = Sentencizer().predict([doc])
    words = [token.text for token in doc]
    guesses = zip(doc, _guess(words, starts, pack), strict=True)
    lemmas, pos, tags = zip(
        *((t.lemma_ or lemma, t.pos_ or upos, t.tag_ or tag) for t, (lemma, upos, tag) in guesses),
        strict=True,
    )
    spaces = [bool(token.whitespace_) for token in doc]
    columns = {"lemmas": list(lemmas), "pos": list(pos), "tags": list(tags), "sent_starts": starts}
    # The user's vocabulary stays as it is.
    return Doc(Vocab(), words, spaces, **columns)  # type: ignore[arg-type]


def _guess(words: list[str], starts: list[bool], pack: Pack) -> list[tuple[str, str, str]]:
    """Each word's lemma, universal tag and treebank tag."""
    table = pack.words
    if table is None:
        return [(word, "X", "") for word in words]
    rows = np.array(list(map(table.row, words)), np.int64)
    choice = choose_readings(table, rows, np.array(starts, bool))
    edits, codes = table.edit_ids[rows, choice].tolist(), table.pos[rows, choice].tolist()
    fine = {code: tag for tag, code in rules_for(pack.lang).fine_tags.items()}
    return [
        (table.lemma(word, edit), UPOS[PLAIN[code]], fine.get(code, ""))
        for word, edit, code in zip(words, edits, codes, strict=True)
    ]
