"""The spaCy component: its life cycle, and all that changes its corpus or model."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.util import minibatch

from ..corpus.build import index_texts
from ..corpus.index import Index
from ..corpus.index.manifest import versions_in
from ..corpus.index.scheme import Scheme, tagging_pack
from ..corpus.tag.fast import FastTagger
from ..corpus.tag.model import ModelTagger, tagger_of
from ..errors import ParadigmError, warn
from ..lang.markers import Markers
from ..lang.pack import installed_pack
from ..models.base import Model
from ..models.classifier import Classifier
from ..pairs.columns import ColumnNames
from ..pairs.lexicon import lexicon_of
from ..util.scratch import Scratch
from ..util.storage import State
from .annotation import Annotator
from .corpus import Corpus
from .drawing import render
from .extensions import EXTENSION, Relation, register_extensions
from .given_pairs import PairSource, labelled_pairs
from .hosts import require_plugin, sourcing_pipeline
from .privacy import guard_saving
from .queries import Queries
from .saving import Saved, read_bytes, read_folder, write_bytes, write_folder


class ParadigmRelations(Queries, Pipe):
    """Tells how two words are related. Only `collect` adds to the statistics."""

    def __init__(
        self, nlp: Language, name: str, *, model: Model | None, annotate: bool, min_score: float
    ) -> None:
        self.nlp, self.vocab, self._name = nlp, nlp.vocab, name
        self.annotate, self.min_score = annotate, float(min_score)
        self.classifier = Classifier.blank(installed_pack(nlp.meta["lang"]), model)
        # Kept from the start, since `spacy package` renames the pipeline.
        self._tagger = tagger_of(nlp.meta)
        self._corpus = Corpus(self.classifier.lang)
        self._spill: Scratch | None = None
        self._annotator: Annotator | None = None
        # Whether the vocabulary may hold words of a corpus that are not to be saved.
        self.hides_words = False
        require_plugin(nlp)
        register_extensions()

    def __reduce__(self) -> tuple:
        # A copy reads the temporary segments, but neither adds to them nor deletes them.
        state = vars(self) | {"_spill": None, "_annotator": None}
        state["classifier"] = replace(self.classifier, index=Index(self.classifier.lang))
        return Pipe.__new__, (type(self),), state

    def __setstate__(self, state: State) -> None:
        vars(self).update(state)
        self.classifier = replace(self.classifier, index=self._corpus.index)
        register_extensions()

    @property
    def name(self) -> str:
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        if nlp := sourcing_pipeline():
            self._move_to(nlp)
        self._name = name

    @property
    def index(self) -> Index:
        return self.classifier.index

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.classifier.labels)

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
        existing = [self.index.versions] if self.index.segments else []
        existing += [versions_in(Path(output))] if output else []
        pack = tagging_pack(self.classifier.pack, *existing)
        tagger, version = (FastTagger.scheme, None) if fast else self._tagger
        scheme = Scheme.of(pack.lang, tagger, pack.digests, version)
        if self.index.segments:
            self.index.scheme.joined(scheme, "The corpus")
        if output is None:
            self._spill = self._spill or Scratch()
            folder = self._spill.path
        else:
            folder = Path(output).resolve()
        self._corpus.check_writable(folder)
        if isinstance(texts, Path):
            raise ParadigmError("collect takes texts. Index a file with the index command.")
        summary = index_texts(
            [texts] if isinstance(texts, str | Doc) else texts,
            folder,
            pack=pack,
            scheme=scheme,
            tagger=None if fast else ModelTagger(self.nlp, pack, borrowed=True),
            workers=n_process,
        )
        self.hides_words |= summary.took_docs
        if summary.cuts:
            warn(summary.describe_cuts())
        self._set_corpus(self._corpus.collected(folder, temporary=output is None))

    def attach(self, index: str | Path, *, embed: bool = False) -> None:
        """Use a built index, read-only, in place of the one attached or loaded so far.

        A saved pipeline holds the way to it, or with `embed` all its text.
        """
        self._set_corpus(self._corpus.attached(Path(index).resolve(), embed))

    def drop_index(self) -> None:
        """Forget the corpus, so that the pipeline can be handed on."""
        self._set_corpus(Corpus(self.classifier.lang))
        self._spill, self.hides_words = None, True

    @contextmanager
    def without_index(self) -> Iterator[None]:
        """Within this block, the component is saved as after `drop_index`."""
        before = self._corpus, self.hides_words
        self._corpus, self.hides_words = Corpus(self.classifier.lang), True
        try:
            yield
        finally:
            self._corpus, self.hides_words = before

    def use(
        self,
        *,
        markers: str | Path | Mapping[str, str] | None = None,
        lexicon: PairSource | None = None,
        vectors: str | None = None,
        encoding: str = "utf-8",
        columns: ColumnNames = None,
    ) -> None:
        """Replace the shipped markers, lexicon or vectors. A fitted model waits for a new fit."""
        own: State = {}
        if markers is not None:
            read = (
                Markers(markers)
                if isinstance(markers, Mapping)
                else Markers.read(markers, encoding)
            )
            own["markers"] = read.as_listed
        if lexicon is not None:
            own["lexicon"] = lexicon_of(labelled_pairs(lexicon, encoding, columns)).state
        if vectors is not None:
            own["vectors"] = self.classifier.pack.extended_vectors(vectors).state
        if own:
            self.classifier = self.classifier.with_own(own)

    def fit(
        self,
        pairs: PairSource,
        *,
        from_starter: bool = False,
        encoding: str = "utf-8",
        columns: ColumnNames = None,
    ) -> None:
        """Train on a pair file or on (x, y, label) rows, or adapt the starter model to them."""
        rows = labelled_pairs(pairs, encoding, columns)
        self.classifier = self.classifier.fit(rows, from_starter=from_starter)

    render = staticmethod(render)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            yield from self._annotated(docs)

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
            if nlp and self._tagger[0].endswith("_pipeline") and len(nlp.component_names) > 1:
                # An assembled pipeline has no name of its own, only its sources' components.
                self._tagger = self.index.tagger, self.index.versions.get("model")
        self.use(markers=markers, lexicon=lexicon, vectors=vectors)
        if pairs is not None:
            self.fit(pairs)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        write_folder(self._saved(exclude), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "ParadigmRelations":
        return self._load(read_folder(self.classifier, Path(path), "index" not in exclude), exclude)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return write_bytes(self._saved(exclude))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "ParadigmRelations":
        return self._load(read_bytes(self.classifier, data, "index" not in exclude), exclude)

    def _annotate(self, docs: Sequence[Doc]) -> None:
        if self.annotate:
            self.set_annotations(docs, self.predict(docs))

    def _annotated(self, docs: Sequence[Doc]) -> Iterator[Doc]:
        """A Doc that fails goes to the error handler, and takes no other of its batch with it."""
        try:
            self._annotate(docs)
        except Exception as error:
            if len(docs) == 1:
                self.get_error_handler()(self.name, self, list(docs), error)
                return
        else:
            yield from docs
            return
        for doc in docs:
            yield from self._annotated([doc])

    def _move_to(self, nlp: Language) -> None:
        if nlp.meta["lang"] != self.classifier.lang:
            raise ParadigmError(
                f"The component is for '{self.classifier.lang}', but the pipeline for "
                f"'{nlp.meta['lang']}'."
            )
        self.nlp, self.vocab = nlp, nlp.vocab
        # An assembled pipeline has no name of its own, only its sources' components.
        if not tagger_of(nlp.meta)[0].endswith("_pipeline"):
            self._tagger = tagger_of(nlp.meta)
        require_plugin(nlp)
        guard_saving(nlp)

    def _saved(self, exclude: Iterable[str]) -> Saved:
        corpus = Corpus(self.classifier.lang) if "index" in exclude else self._corpus
        classifier = self.classifier
        if "model" in exclude:
            classifier = replace(classifier, fitted=None, training={})
        return Saved(classifier, corpus, self._tagger)

    def _load(self, saved: Saved, exclude: Iterable[str]) -> "ParadigmRelations":
        if "model" in exclude:
            saved = saved._replace(classifier=self.classifier)
        self.classifier, self._tagger, self._spill = saved.classifier, saved.tagger, None
        self._set_corpus(saved.corpus)
        require_plugin(self.nlp)
        model = self.classifier.fitted or self.classifier.template
        if saved.corpus.missing and not (model and model.needs_corpus):
            warn(
                f"The pipeline's index is not at {saved.corpus.missing}, so the model answers "
                "without it. Name it with --index or attach."
            )
        return self

    def _set_corpus(self, corpus: Corpus) -> None:
        self.classifier = self.classifier.with_index(corpus.index, corpus.missing)
        self._corpus = corpus
        guard_saving(self.nlp)
