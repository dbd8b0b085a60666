"""Tag without a model, doing the costly work once for each distinct word.

Text is split at white space, and each distinct chunk is tokenised and looked up once. Array
operations then pick each token's reading from its two neighbours.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, count, islice

import numpy as np

from ...errors import ParadigmError
from ...lang.forms import VERB
from ...lang.mending import Mender
from ...lang.normalize import MAX_WORD_CHARS
from ...lang.pack import Pack
from ...lang.rules import rules_for
from ...lang.rules.german import attach_particles
from ...lang.tags import CLASS_OF, CODES, PARTICLE
from ...lang.tokens import Paragraph, Tokens
from ...lang.wordtable import MAX_READINGS, WordTable, repaired_name
from ...util.arrays import Array, offsets_of, ranges, renumber
from ...util.garbage import collection_paused
from .chunks import ChunkSplitter
from .spaces import ChunkNumbers
from .verbs import Verbs

# Forgetting the chunks keeps memory flat, and changes no result.
MAX_CHUNKS = 1_000_000
BLOCK_CHUNKS = 2000
_TERMINALS = {".", "!", "?", "…", "..."}
_CLOSERS = "\"'”“’‘»«›‹)]"
_ENDS, _MAY_START, _TOO_LONG = 1, 2, 4
_UNREAD = -1


class FastTagger:
    scheme = "fast"

    def __init__(self, pack: Pack) -> None:
        lang, table = pack.lang, pack.words
        if table is None:
            raise ParadigmError(f"Fast tagging knows en and de, not '{lang}'. Name a pipeline.")
        self.lang, self.table = lang, table
        self.mender = Mender(pack.forms, table) if pack.forms.state else None
        has_particles = self.mender and rules_for(lang).joins_particles
        self.verbs = Verbs(pack.forms, table) if has_particles else None
        self.forget()

    def forget(self) -> None:
        self.chunks = _Chunks(self.lang, self.table)
        # For each form, MAX_READINGS cells, which are filled when a token first has that reading.
        self.lemmas: list[str] = []
        self.pos = array("b")

    @collection_paused()
    def __call__(self, paragraphs: Sequence[Paragraph]) -> Tokens:
        if len(self.chunks.flags) > MAX_CHUNKS:
            self.forget()
        chunks = self.chunks
        chunk_ids, firsts = chunks.read([paragraph.text for paragraph in paragraphs])
        flags = np.asarray(chunks.flags)[chunk_ids]
        starts = np.zeros(len(chunk_ids) + 1, bool)
        # In lower-cased text, any word may start a sentence.
        uncased = np.array([paragraph.text.islower() for paragraph in paragraphs], bool)
        may_start = uncased.repeat(np.diff(firsts)) | (flags & _MAY_START > 0)
        starts[1:-1] = (flags[:-1] & _ENDS > 0) & may_start[1:]
        starts[firsts] = True

        offsets = np.asarray(chunks.offsets)[chunk_ids]
        sizes = np.asarray(chunks.offsets)[chunk_ids + 1] - offsets
        form_ids = np.asarray(chunks.form_ids)[ranges(offsets, sizes)]
        bounds = offsets_of(sizes)
        spaces, token_starts = np.zeros((2, len(form_ids)), bool)
        spaces[bounds[1:] - 1] = True
        token_starts[bounds[:-1][starts[:-1]]] = True
        lines = np.array([paragraph.line for paragraph in paragraphs], np.uint32)
        lines = lines.repeat(np.diff(bounds[firsts]))

        chosen = choose_readings(self.table, np.asarray(chunks.rows).take(form_ids), token_starts)
        used, ids = renumber(form_ids * MAX_READINGS + chosen)
        tokens = Tokens(*self._types(used), ids, spaces, token_starts, lines)
        if self.mender:
            self.mender.complete_shared_parts(tokens)
        if self.verbs:
            attach_particles(tokens, self.verbs.may_join)
            # No later step is to join those that are left.
            tokens.pos = [CODES["ADP"] if pos == PARTICLE else pos for pos in tokens.pos]
        tokens.cuts["long words"] += int(np.count_nonzero(flags & _TOO_LONG))
        return tokens

    def _types(self, readings: Array) -> tuple[list[str], list[str], list[int]]:
        """The form, lemma and part of speech of each reading."""
        forms = self.chunks.forms
        added = len(forms) * MAX_READINGS - len(self.pos)
        self.lemmas += [""] * added
        self.pos.extend([_UNREAD] * added)
        new = readings[np.asarray(self.pos)[readings] == _UNREAD]
        for start in range(0, len(new), BLOCK_CHUNKS):
            self._read(new[start : start + BLOCK_CHUNKS])
        written = list(map(forms.__getitem__, (readings // MAX_READINGS).tolist()))
        lemmas = list(map(self.lemmas.__getitem__, readings.tolist()))
        return written, lemmas, np.asarray(self.pos)[readings].tolist()

    def _read(self, readings: Array) -> None:
        table, (form_ids, ranks) = self.table, np.divmod(readings, MAX_READINGS)
        cells = np.asarray(self.chunks.rows)[form_ids], ranks
        forms, tags = [self.chunks.forms[n] for n in form_ids.tolist()], table.pos[cells].tolist()
        lemmas = list(map(table.lemma, forms, table.edit_ids[cells].tolist()))
        for row in np.flatnonzero(table.pos[cells] == CODES["PROPN"]).tolist():
            lemmas[row] = repaired_name(forms[row], tags[row], table) or lemmas[row]
        read = list(zip(lemmas, tags, strict=True))
        if self.mender:
            read = self.mender.mend_all(forms, lemmas, tags)
        for reading, form, (lemma, pos) in zip(readings.tolist(), forms, read, strict=True):
            if CLASS_OF[pos] == VERB and self.verbs and not self.verbs.is_known(lemma):
                lemma, pos = self.verbs.mend(form, lemma, pos)
            self.lemmas[reading], self.pos[reading] = lemma, pos


def choose_readings(table: WordTable, rows: Array, starts: Array) -> Array:
    """Naive Bayes over the token before and the token after. Context 0 is a sentence bound."""
    contexts = np.append(table.contexts.take(rows), 0)
    starts = np.append(starts, True)
    open_ = np.flatnonzero(table.is_ambiguous.take(rows))
    before = np.where(starts[open_], 0, contexts[open_ - 1])[:, None]
    after = np.where(starts[open_ + 1], 0, contexts[open_ + 1])[:, None]
    pos, priors = (column.take(rows[open_], axis=0) for column in (table.pos, table.scores))
    scores = table.left[before, pos] + table.right[after, pos] + priors
    choice = np.zeros(len(rows), np.int64)
    choice[open_] = scores.argmax(axis=1)
    return choice


class _Numbers(defaultdict[str, int]):
    """Numbers its keys in the order in which they are first looked up."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def of(self, keys: Iterable[str]) -> list[int]:
        return list(map(self.__getitem__, keys))

    def since(self, number: int) -> list[str]:
        return list(islice(reversed(self), len(self) - number))[::-1]


class _Chunks:
    """What is known of each chunk between white space.

    flags: (chunks,). form_ids: the forms of all chunks, cut at `offsets`. forms, rows: (forms,).
    """

    def __init__(self, lang: str, table: WordTable) -> None:
        self.lang, self.table = lang, table
        self.chunk_numbers, self.form_numbers = ChunkNumbers(), _Numbers()
        self.offsets, self.form_ids, self.rows = array("i", [0]), array("i"), array("i")
        self.flags = array("B")
        self.forms: list[str] = []

    @cached_property
    def splitter(self) -> ChunkSplitter:
        return ChunkSplitter(self.lang)

    def read(self, texts: Sequence[str]) -> tuple[Array, Array]:
        """The numbers of the texts' chunks, and the bounds of the texts among them."""
        numbers, bounds, new = self.chunk_numbers.read(texts)
        for start in range(0, len(new), BLOCK_CHUNKS):
            self._analyse(new[start : start + BLOCK_CHUNKS])
        return numbers, bounds

    def _analyse(self, chunks: list[str]) -> None:
        split = self.splitter(chunks)
        self.offsets.extend(accumulate(map(len, split), initial=self.offsets.pop()))
        self.flags.extend(map(_flags, chunks, split))
        self.form_ids.fromlist(self.form_numbers.of(chain.from_iterable(split)))
        forms = self.form_numbers.since(len(self.forms))
        self.forms += forms
        self.rows.extend(map(self.table.row, forms))


def _flags(chunk: str, forms: Sequence[str]) -> int:
    if chunk.isalpha() and len(chunk) <= MAX_WORD_CHARS:
        return 0 if chunk[0].islower() else _MAY_START
    last = forms[-1]
    if last in _CLOSERS:
        last = next((form for form in reversed(forms) if form not in _CLOSERS), "")
    return (
        (last in _TERMINALS) * _ENDS
        + (not chunk[0].islower() and chunk not in ",;)") * _MAY_START
        + (len(chunk) > MAX_WORD_CHARS) * _TOO_LONG
    )
