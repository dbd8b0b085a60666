"""Tag paragraphs with a spaCy pipeline, running only what the index needs."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model, NumpyOps

from ..errors import ParadigmError
from .docs import read_docs
from .normalize import MAX_WORD_CHARS, cut_word
from .tokens import Paragraph, Tokens

DEFAULT_MODELS = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
MAX_DOC_CHARS = 10_000
# Small batches keep the activations in the processor's cache.
BATCH_CHARS = 12_000
_NEEDED = {"token.lemma", "token.pos", "token.tag", "token.morph", "token.is_sent_start"}
_SENTENCE_END = re.compile(r".*[^\W\d]{3}[.!?][\"”“»«)]? (?=[^a-zäöü])", re.DOTALL)


def check_installed(name: str) -> None:
    if not is_installed(name):
        raise ParadigmError(
            f"The spaCy pipeline '{name}' is not installed. Run: python -m spacy download {name}"
        )


def is_installed(name: str) -> bool:
    return spacy.util.is_package(name) or (Path(name) / "config.cfg").exists()


def read_meta(name: str) -> dict[str, Any]:
    check_installed(name)
    folder = spacy.util.get_package_path(name) if spacy.util.is_package(name) else Path(name)
    return spacy.util.get_model_meta(folder)


def scheme_of(meta: dict[str, Any]) -> str:
    """The name under which an index records a pipeline's lemmas."""
    return f"{meta['lang']}_{meta['name']}"


def last_break(text: str) -> int:
    """Where to cut text that has no paragraph break: after a sentence if possible."""
    sentence = _SENTENCE_END.match(text, max(0, len(text) - MAX_DOC_CHARS))
    return sentence.end() if sentence else text.rfind(" ") + 1 or len(text)


class ModelTagger:
    """A `borrowed` pipeline is the user's: no word of the corpus may stay in its vocabulary."""

    def __init__(self, nlp: Language, *, borrowed: bool = False) -> None:
        self.borrowed = borrowed
        self.lang: str = nlp.meta["lang"]
        self.tokenizer = nlp.tokenizer
        self.vocab = nlp.vocab
        self.components = _needed_components(nlp)

    @classmethod
    def load(cls, name: str) -> "ModelTagger":
        check_installed(name)
        nlp = spacy.load(name, exclude=["ner", "paradigm_relations"])
        if hasattr(nlp.tokenizer, "max_cache_size"):
            nlp.tokenizer.max_cache_size = 500_000
        return cls(nlp)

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
            tokens = read_docs(self._tag(texts), self.lang)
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
