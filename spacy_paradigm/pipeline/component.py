"""The spaCy component: its life cycle, and a thin shell over the classifier."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpus.build import index_texts
from ..corpus.index import Index
from ..corpus.index.manifest import check_scheme
from ..corpus.index.segment import Segment
from ..corpus.tag.fast import FastTagger
from ..corpus.tag.model import ModelTagger, scheme_of
from ..errors import ParadigmError, warn
from ..evidence.batch import Evidence
from ..evidence.occurrences import Occurrence
from ..lang.markers import Markers
from ..lang.pack import installed_pack
from ..models.base import Model
from ..models.classifier import Classifier
from ..pairs.files import read_pairs, read_terms
from ..pairs.lexicon import lexicon_of
from ..pairs.pair import Pair, Prediction, as_pairs, read_class, read_term
from ..thesaurus.discover import MIN_SCORE, discover
from ..thesaurus.explain import Explanation, explain
from ..thesaurus.related import related
from ..util.storage import State, deserialize, read_state, serialize, write_state
from .annotation import Annotator, Relation, render

EXTENSION = "paradigm_relations"
STATE_FILE = "state.bin"
MAX_BYTES = 1_000_000_000

PairSource = str | Path | Iterable[Sequence[Any]]


class ParadigmRelations(Pipe):
    """Tells how two words are related. Only `collect` adds to the statistics."""

    def __init__(
        self, nlp: Language, name: str, *, model: Model | None, annotate: bool, min_score: float
    ) -> None:
        self.nlp, self.vocab, self.name = nlp, nlp.vocab, name
        self.annotate, self.min_score = annotate, float(min_score)
        self.classifier = Classifier.blank(installed_pack(nlp.meta["lang"]), model)
        # Kept from the start, since `spacy package` renames the pipeline.
        self._scheme = scheme_of(nlp.meta)
        # The indexes that make up the corpus, by folder. None is the attached or loaded one.
        self._parts: dict[Path | None, Index] = {}
        self._spill: tempfile.TemporaryDirectory | None = None
        self._annotator: Annotator | None = None
        self._took_docs = False
        _register_extension()

    def __reduce__(self) -> tuple:
        # A copy reads the temporary segments, but neither adds to them nor deletes them.
        return Pipe.__new__, (type(self),), vars(self) | {"_spill": None, "_annotator": None}

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)
        _register_extension()

    @property
    def index(self) -> Index:
        return self.classifier.index

    @property
    def labels(self) -> tuple[str, ...]:
        model = self.classifier.fitted
        return tuple(model.labels) if model else ()

    def collect(
        self,
        texts: Iterable[str | Doc],
        *,
        n_process: int = 1,
        output: str | Path | None = None,
        fast: bool | None = None,
    ) -> None:
        """Add strings or tagged Docs to the corpus, and with `output` to a lasting index.

        By default, strings are tagged fast if the corpus so far was, and else by the pipeline.
        """
        if fast is None:
            fast = self.index.tagger == FastTagger.scheme
        lang, scheme = self.index.lang, FastTagger.scheme if fast else self._scheme
        if self.index.segments:
            check_scheme((lang, self.index.tagger), (lang, scheme), "The corpus")
        if output is None:
            self._spill = self._spill or tempfile.TemporaryDirectory(
                prefix="spacy_paradigm_", ignore_cleanup_errors=True
            )
            output = self._spill.name
        folder = Path(output).resolve()
        given = self._parts[None].segments if None in self._parts else ()
        if folder not in self._parts and any(segment.path.parent == folder for segment in given):
            raise ParadigmError(
                f"{output} is attached or loaded, so it is read-only. To add to it, collect into "
                "it without attaching it."
            )
        if isinstance(texts, Path):
            raise ParadigmError("collect takes texts. Index a file with the index command.")
        pack = self.classifier.pack.only("words")
        summary = index_texts(
            [texts] if isinstance(texts, str | Doc) else texts,
            folder,
            pack=pack,
            scheme=scheme,
            tagger=None if fast else ModelTagger(self.nlp, pack, borrowed=True),
            workers=n_process,
        )
        self._took_docs |= summary.took_docs
        if summary.cuts:
            warn(f"Cut {summary.describe_cuts()}.")
        self._set_parts(self._parts | {folder: Index.open(folder, verify=False)})

    def attach(self, index: str | Path) -> None:
        """Use a built index, read-only, in place of the one attached or loaded so far."""
        self._set_parts(self._parts | {None: Index.open(index)})

    def drop_index(self) -> None:
        """Forget the corpus, so that the pipeline can be handed on."""
        if self._took_docs:
            warn(
                "spaCy keeps the words of every Doc in nlp.vocab, and saves them. To hand on no "
                "word of the corpus, load this component's saved state into a fresh pipeline."
            )
        self._set_parts({})
        self._spill = None

    def use(
        self,
        *,
        markers: str | Path | Mapping[str, str] | None = None,
        lexicon: PairSource | None = None,
        vectors: str | None = None,
    ) -> None:
        """Replace the shipped markers, lexicon or vectors. Call this before `fit`."""
        pack = self.classifier.pack
        if markers is not None:
            own = Markers(markers) if isinstance(markers, Mapping) else Markers.read(markers)
            pack = pack.with_own(markers=own.relations)
        if lexicon is not None:
            pack = pack.with_own(lexicon=lexicon_of(_labelled(lexicon)).state)
        if vectors is not None:
            pack = pack.with_vectors(vectors)
        self.classifier = replace(self.classifier, pack=pack)

    def evidence(self, x: str, y: str, *, pos: str | None = None) -> Evidence:
        return self.evidence_pairs([(x, y)], pos=pos)[0]

    def evidence_pairs(self, pairs: PairSource, *, pos: str | None = None) -> list[Evidence]:
        return self.classifier.evidence(_unlabelled(pairs, pos))

    def fit(self, pairs: PairSource, *, from_starter: bool = False) -> None:
        """Train on a pair file or on (x, y, label) rows, or adapt the starter model to them."""
        self.classifier = self.classifier.fit(_labelled(pairs), from_starter=from_starter)

    def classify(self, x: str, y: str, *, pos: str | None = None) -> Prediction:
        return self.classify_pairs([(x, y)], pos=pos)[0]

    def classify_pairs(self, pairs: PairSource, *, pos: str | None = None) -> list[Prediction]:
        return self.classifier.classify(_unlabelled(pairs, pos))

    def explain(self, x: str, y: str, *, pos: str | None = None) -> Explanation:
        return explain(self.classifier, _unlabelled([(x, y)], pos)[0])

    def related(
        self, word: str, relation: str = "synonym", n: int = 10, *, pos: str | None = None
    ) -> list[Prediction]:
        return related(self.classifier, read_term(word), relation, n, read_class(pos))

    def discover(
        self, terms: str | Path | Iterable[str] | None = None, *, min_score: float = MIN_SCORE
    ) -> list[tuple[Prediction, Occurrence]]:
        if isinstance(terms, str | Path):
            terms = read_terms(Path(terms))
        listed = None if terms is None else list(map(read_term, terms))
        return discover(self.classifier, listed, min_score) if listed != [] else []

    render = staticmethod(render)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            if self.annotate:
                self.set_annotations(docs, self.predict(docs))
            yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[list[Relation]]:
        annotator = self._annotator
        if annotator is None or annotator.classifier is not self.classifier:
            annotator = self._annotator = Annotator(self.classifier)
        return annotator.find(docs, self.min_score)

    def set_annotations(self, docs: Sequence[Doc], relations: list[list[Relation]]) -> None:
        for doc, found in zip(docs, relations, strict=True):
            doc._.set(EXTENSION, found)

    def initialize(
        self,
        get_examples: Callable,
        *,
        nlp: Language | None = None,
        pairs: str | None = None,
        index: str | None = None,
        markers: str | None = None,
        lexicon: str | None = None,
        vectors: str | None = None,
    ) -> None:
        """Set up from the paths in a config's [initialize.components] block."""
        if index is not None:
            self.attach(index)
            if nlp and self._scheme.endswith("_pipeline") and len(nlp.component_names) > 1:
                # An assembled pipeline has no name of its own, only its sources' components.
                self._scheme = self.index.tagger
        self.use(markers=markers, lexicon=lexicon, vectors=vectors)
        if pairs is not None:
            self.fit(pairs)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        if (folder / "index").exists() and not (folder / STATE_FILE).exists():
            raise ParadigmError(f"{folder} has an index that is not this component's own.")
        folder.mkdir(parents=True, exist_ok=True)
        write_state(folder / STATE_FILE, self._get_state())
        self.index.save(folder / "index")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ParadigmRelations":
        self._set_state(read_state(Path(path) / STATE_FILE), Index.open(Path(path) / "index"))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self.index.n_bytes > MAX_BYTES:
            raise ParadigmError(
                f"The index has {self.index.n_bytes:,} bytes, too many to hold in memory. "
                "Use to_disk, or call drop_index first."
            )
        segments = [(s.path.name, np.frombuffer(s.buffer, np.uint8)) for s in self.index.segments]
        state = self._get_state() | {"tagger": self.index.tagger, "segments": segments}
        return b"".join(serialize(state))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ParadigmRelations":
        state = deserialize(data, "The saved component")
        segments = [Segment(Path(Path(name).name), buffer=a.data) for name, a in state["segments"]]
        self._set_state(state, Index(state["lang"], state["tagger"], segments))
        return self

    def _get_state(self) -> State:
        return self.classifier.get_state() | {"scheme": self._scheme}

    def _set_state(self, state: State, index: Index) -> None:
        self.classifier = self.classifier.with_state(state, index)
        self._scheme, self._parts, self._spill = state["scheme"], {None: index}, None

    def _set_parts(self, parts: dict[Path | None, Index]) -> None:
        filled = [part for part in parts.values() if part.segments]
        first = next(iter(filled or parts.values()), Index(self.index.lang))
        for part in filled:
            check_scheme((first.lang, first.tagger), (part.lang, part.tagger), "The index")
        # A loaded or attached index may be an earlier state of one that is collected into.
        collected = {
            part.digest
            for folder, index in parts.items()
            for segment in index.segments
            for part in segment.parts
            if folder
        }
        segments = [
            segment
            for folder, index in parts.items()
            for segment in index.segments
            if folder or not collected.issuperset(part.digest for part in segment.parts)
        ]
        self.classifier = self.classifier.with_index(Index(first.lang, first.tagger, segments))
        self._parts = parts


def _register_extension() -> None:
    if not Doc.has_extension(EXTENSION):
        Doc.set_extension(EXTENSION, default=None)


def _labelled(pairs: PairSource) -> list[Pair]:
    return read_pairs(pairs) if isinstance(pairs, str | Path) else as_pairs(pairs, labelled=True)


def _unlabelled(pairs: PairSource, pos: str | None) -> list[Pair]:
    rows = read_pairs(pairs, labelled=False) if isinstance(pairs, str | Path) else pairs
    return as_pairs(rows, labelled=False, pos=pos)
