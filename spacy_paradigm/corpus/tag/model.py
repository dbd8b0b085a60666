"""Tag paragraphs with a spaCy pipeline, running only what the index needs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from ...lang.normalize import MAX_WORD_CHARS, cut_word
from ...lang.pack import Pack
from ...lang.tokens import Paragraph, Tokens
from ...util.installed import check_installed
from ..read.docs import read_docs
from ..read.formats import MAX_DOC_CHARS, last_break

DEFAULT_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
# Small batches keep the activations in the processor's cache.
BATCH_CHARS = 12_000
_NEEDED = {"token.lemma", "token.pos", "token.tag", "token.morph", "token.is_sent_start"}


def tagger_of(meta: dict[str, Any]) -> tuple[str, str | None]:
    """The name and version under which an index records a pipeline's lemmas.

    A trained pipeline has a name of its own, and keeps its tagger's in its metadata.
    """
    tagger = meta.get("tagger", meta)
    return f"{meta['lang']}_{tagger['name']}", tagger.get("version")


class ModelTagger:
    """A `borrowed` pipeline is the user's: no word of the corpus may stay in its vocabulary."""

    def __init__(self, nlp: Language, pack: Pack, *, borrowed: bool = False) -> None:
        self.pack, self.borrowed = pack, borrowed
        self.tokenizer = nlp.tokenizer
        self.vocab = nlp.vocab
        self.components = _needed_components(nlp)

    @classmethod
    def load(cls, name: str, pack: Pack) -> "ModelTagger":
        check_installed(name)
        nlp = spacy.load(name, exclude=["ner", "paradigm_relations"])
        if hasattr(nlp.tokenizer, "max_cache_size"):
            nlp.tokenizer.max_cache_size = 500_000
        return cls(nlp, pack)

    def __call__(self, paragraphs: Sequence[Paragraph]) -> Tokens:
        long_words = 0
        texts = []
        for line, text in paragraphs:
            words = text.split()
            if max(map(len, words), default=0) > MAX_WORD_CHARS:
                long_words += sum(len(word) > MAX_WORD_CHARS for word in words)
                words = [piece for word in words for piece in cut_word(word)]
            text, start = " ".join(words), 0
            while start < len(text):
                window = text[start : start + MAX_DOC_CHARS]
                size = last_break(window) if len(window) == MAX_DOC_CHARS else len(window)
                texts.append(Paragraph(line, window[:size]))
                start += size
        # Zones do not nest: leaving ours would end the user's too.
        zoned = self.borrowed and not self.vocab.in_memory_zone  # type: ignore[attr-defined]
        with self._numpy_blas(), self.vocab.memory_zone() if zoned else nullcontext():
            tokens = read_docs(self._tag(texts), self.pack)
        tokens.cuts["long words"] += long_words
        return tokens

    def _tag(self, texts: list[Paragraph]) -> Iterator[tuple[int, Doc]]:
        start = size = 0
        for stop, paragraph in enumerate(texts, 1):
            size += len(paragraph.text)
            if size >= BATCH_CHARS or stop == len(texts):
                lines, batch = zip(*texts[start:stop], strict=True)
                docs: Any = map(self.tokenizer, batch)
                for component in self.components:
                    pipe = getattr(component, "pipe", None)
                    docs = pipe(docs, batch_size=len(batch)) if pipe else map(component, docs)
                yield from zip(lines, docs, strict=True)
                start, size = stop, 0

    @contextmanager
    def _numpy_blas(self) -> Iterator[None]:
        # Thinc's bundled BLIS has no kernels for recent processors; numpy's BLAS has.
        models = [getattr(component, "model", None) for component in self.components]
        nodes = [node for model in models if isinstance(model, Model) for node in model.walk()]
        before = [(node, node.ops) for node in nodes if type(node.ops) is NumpyOps]
        ops = NumpyOps(use_blis=False)
        for node, _ in before:
            node.ops = ops
        try:
            yield
        finally:
            for node, earlier in before:
                node.ops = earlier


def _needed_components(nlp: Language) -> list[Any]:
    factories = {name: nlp.get_pipe_meta(name).factory for name in nlp.component_names}
    # The senter is several times as quick as the parser, and ships disabled.
    has_senter = "senter" in factories.values()
    needed = []
    for name, component in nlp.components:
        assigns = set(nlp.get_pipe_meta(name).assigns)
        useful = not assigns or assigns & _NEEDED or hasattr(component, "listeners")
        skipped = name in nlp.disabled or (has_senter and factories[name] == "parser")
        if factories[name] == "senter" or (useful and not skipped):
            needed.append(component)
    return needed
