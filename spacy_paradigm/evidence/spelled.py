"""Pairs in which a short form gives way to the long form that the corpus defines."""

from ..terms.entries import Entry
from ..terms.initials import long_form_start
from ..terms.long_forms import long_forms
from .batch import Batch

# Among the sources of a prediction that was made of such a pair.
LONG_FORM = "long_form"


def spelled_out(batch: Batch) -> Batch:
    meant = long_forms(batch.index, batch.pack, [e for pair in batch.entries for e in pair[:2]])
    if not meant:
        return batch

    def spell_out(typed: str, word: Entry, other: Entry) -> str:
        # Beside its own long form, a short form says more as it is.
        is_short = word.text in meant and long_form_start(word.text, other.text) is None
        return meant[word.text] if is_short else typed

    pairs = [
        pair._replace(x=spell_out(pair.x, x, y), y=spell_out(pair.y, y, x))
        for pair, (x, y, _) in zip(batch.pairs, batch.entries, strict=True)
    ]
    rows, entries = [n for n, pair in enumerate(pairs) if pair != batch.pairs[n]], [*batch.entries]
    changed = Batch([pairs[row] for row in rows], batch.index, batch.pack)
    for row, resolved in zip(rows, changed.entries, strict=True):
        entries[row] = resolved
    return Batch(pairs, batch.index, batch.pack, entries)
