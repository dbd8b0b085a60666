"""All the data of a language, as one value that is passed to whatever reads it."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import spacy

from ..errors import ParadigmError
from ..util.installed import check_installed
from ..util.network import Network
from ..util.storage import State
from .encoder import TermEncoder
from .forms import Forms
from .glossary import Glossary
from .lexicon import Lexicon, LexiconBuilder
from .markers import Markers
from .normalize import clean_word
from .parts import PackFile, Part
from .phrases import PhraseRules
from .rules import rules_for
from .vectors import Vectors
from .wordtable import WordTable

DATA = Path(__file__).parent.parent / "data"


class Pack:
    """Immutable. `files` holds the parts' files, and `own` the user's replacements."""

    # Saved models name these parts. A new kind of knowledge is a new line here, and a new file.
    PARTS: ClassVar[dict[str, Part]] = {}
    # Only drafts and annotation read these, which follow the installed release.
    UNCARRIED = frozenset({"statements", "calibration", "reader"})

    words = Part[WordTable | None]("words.bin", WordTable, lambda: None, reads_words=True)
    forms = Part("forms.bin", Forms, Forms.empty, reads_words=True)
    # How the language builds terms of several words.
    phrases = Part("phrases.json", PhraseRules.of, PhraseRules, reads_words=True)
    # How often terms occur in general text.
    general = Part[State]("general.bin", dict, dict)
    vectors = Part("vectors.bin", Vectors, Vectors.empty)
    lexicon = Part("lexicon.bin", Lexicon, lambda: LexiconBuilder().build())
    glossary = Part("glossary.bin", Glossary, lambda: Glossary.of([]))
    encoder = Part[TermEncoder | None]("encoder.bin", TermEncoder, lambda: None)
    markers = Part("markers.tsv", Markers.of, lambda: Markers({}))
    cues = Part[State]("cues.json", dict, dict)
    # The wordings in which a sentence states a relation.
    statements = Part[State]("statements.json", dict, dict)
    # The words with which it defines an abbreviation.
    abbreviations = Part[State]("abbreviations.json", dict, dict)
    # The network that finds the relations which a Doc's sentences state.
    reader = Part[State]("reader.bin", dict, dict)
    # Turns the starter's scores into those of a draft's candidates.
    calibration = Part[State]("calibration.bin", dict, dict)
    affixes = Part[State]("affixes.json", dict, dict)
    # The vector network and the pattern weights that were trained on lexicon pairs.
    weights = Part[State]("weights.bin", dict, dict)
    # A network over the vectors that was trained on the same pairs as the encoder.
    term_network = Part[State]("term_network.bin", dict, dict)
    starter = Part[State]("starter.bin", dict, dict)

    def __init__(self, lang: str, files: Mapping[str, PackFile], own: State | None = None) -> None:
        self.lang, self.files, self.own = lang, dict(files), own or {}

    def __reduce__(self) -> tuple:
        # Workers have the installed files themselves, though perhaps under another path.
        installed = installed_pack(self.lang)
        others = {n: f for n, f in self.files.items() if not installed.has(n, f.digest)}
        buffers = {name: bytes(file.buffer) for name, file in others.items()}
        return _unpickle, (self.lang, self.digests, buffers, self.own)

    @classmethod
    def in_folder(cls, lang: str, folder: Path) -> "Pack":
        paths = {name: folder / part.file for name, part in cls.PARTS.items()}
        return cls(lang, {name: PackFile(path) for name, path in paths.items() if path.exists()})

    @classmethod
    def word_parts(cls) -> set[str]:
        return {name for name, part in cls.PARTS.items() if part.reads_words}

    @property
    def digests(self) -> dict[str, str]:
        return {name: file.digest for name, file in self.files.items()}

    def has(self, name: str, digest: str) -> bool:
        return name in self.files and self.files[name].digest == digest

    def with_files(self, files: Mapping[str, PackFile | None]) -> "Pack":
        """None takes a file away."""
        merged = {**self.files, **files}
        return Pack(self.lang, {name: file for name, file in merged.items() if file}, self.own)

    def only(self, *names: str) -> "Pack":
        """The same pack without its other parts."""
        files = {name: file for name, file in self.files.items() if name in names}
        return Pack(self.lang, files, {name: self.own[name] for name in names if name in self.own})

    def with_own(self, **contents: Any) -> "Pack":
        return Pack(self.lang, self.files, self.own | contents)

    @cached_property
    def network(self) -> Network:
        return Network(self.weights["network"]["layers"])

    @cached_property
    def vector_network(self) -> Network:
        return Network(self.term_network["layers"])

    def extended_vectors(self, pipeline: str) -> Vectors:
        """The file's vectors, and all those of a spaCy pipeline."""
        check_installed(pipeline)
        vocab = spacy.load(pipeline, enable=[]).vocab
        if not vocab.vectors.n_keys or vocab.lang != self.lang:
            raise ParadigmError(f"The pipeline '{pipeline}' has no word vectors for '{self.lang}'.")
        rows = {vocab.strings[key]: row for key, row in vocab.vectors.key2row.items()}
        words = [word for word in rows if word and word == clean_word(word)]
        table = np.asarray(vocab.vectors.data)[[rows[word] for word in words]]
        shipped = Pack(self.lang, self.files).vectors
        vectors = shipped.extended(words, table)
        if vectors.width != shipped.width and self.weights:
            raise ParadigmError(f"'{pipeline}' shares too few words with the shipped vectors.")
        return vectors

    def knows(self, term: str) -> bool:
        """Whether the vectors, the glossary or the lexicon have the term as a whole."""
        return self.vectors.row(term) >= 0 or term in self.glossary or term in self.lexicon

    def spelling(self, text: str, lemma: str, pos: str | None) -> str:
        """The dictionary form under which the vectors know a word, if they know one."""
        vectors = self.vectors
        cased = rules_for(self.lang).cased(text, pos, vectors.rows)
        # Dachs is a badger, even where the corpus has it only as a form of Dach.
        if cased in vectors.rows and cased in self.lexicon:
            return cased
        if lemma.lower() != text.lower() and vectors.row(lemma) >= 0:
            return self.spelling(lemma, lemma, pos)
        if vectors.row(cased) >= 0 or not (table := self.words):
            return cased
        lemmas = (lemma for _, lemma, _, _ in table.readings(cased))
        return next((lemma for lemma in lemmas if vectors.row(lemma) >= 0), cased)


@cache
def installed_pack(lang: str) -> Pack:
    """The pack in the wheel. A language without one gets an empty pack."""
    return Pack.in_folder(lang, DATA / lang)


def _unpickle(lang: str, digests: dict[str, str], buffers: dict[str, bytes], own: State) -> Pack:
    installed, files = installed_pack(lang), {}
    for name, digest in digests.items():
        if name in buffers:
            files[name] = PackFile(Path(Pack.PARTS[name].file), buffers[name])
        elif installed.has(name, digest):
            files[name] = installed.files[name]
        else:
            raise ParadigmError(
                f"This process has another '{name}' file for '{lang}' than the one that made the "
                "pickle. Install the same version of spacy_paradigm for both."
            )
    return Pack(lang, files, own)
