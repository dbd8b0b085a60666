"""A model with its corpus and pack. The component and the commands are shells over this."""

import copy
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

import numpy as np
from threadpoolctl import threadpool_limits

from ..corpus.index import Index
from ..errors import ParadigmError, warn
from ..evidence.batch import Batch, Evidence
from ..features.catalog import make_groups
from ..lang.carried import list_files, restore_files
from ..lang.normalize import CLASS_BITS, OTHER
from ..lang.pack import Pack
from ..lang.parts import PackFile
from ..pairs.pair import LABELS, UNKNOWN, Pair, Prediction, contradictions, unordered_keys
from ..util.arrays import Array
from ..util.garbage import collection_paused
from ..util.hashset import HashSet
from ..util.storage import State
from ..util.threads import map_threaded
from .adapted import AdaptedStarter
from .base import Model
from .corrections import Corrections
from .format1 import upgrade_trained
from .stacked import Stacked, default_model
from .starter import load_starter

BATCH_SIZE = 1000
MIN_THREADED, THREAD_BATCH_SIZE, FIRST_PAIRS = 2000, 500, 20
FINGERPRINT_WORDS = 20
# The limit on threads is the whole process's, so two callers would undo each other's.
_ALL_CORES = threading.Lock()


@dataclass(frozen=True)
class Classifier:
    """Immutable, so that threads can share one. `template` is the config's model, if it names one.

    `training` holds what is remembered of the training data: hashes only. `pack` is what the model
    reads, and `next_pack`, if there is one, what the next `fit` will.
    """

    index: Index
    pack: Pack
    template: Model | None = None
    fitted: Model | None = None
    training: State = field(default_factory=dict)
    next_pack: Pack | None = None
    # Where the index should be, if it was saved by reference and is not there.
    missing_index: str = ""

    @classmethod
    def blank(cls, pack: Pack, template: Model | None = None) -> "Classifier":
        return cls(Index(pack.lang), pack, template)

    @property
    def lang(self) -> str:
        return self.index.lang

    @cached_property
    def model(self) -> Model:
        if self.fitted is None and self.template is not None:
            raise ParadigmError(
                "The model that the config names is not fitted yet. Call fit first."
            )
        return self.fitted or load_starter(self.pack)

    @property
    def labels(self) -> list[str]:
        """Those that the model gives, if there is one yet."""
        has_model = self.fitted or (self.template is None and self.pack.starter)
        return self.model.labels if has_model else []

    @cached_property
    def corrections(self) -> Corrections:
        """Its `pairs` are those that a person has decided, with their labels."""
        adapted = self.fitted
        return Corrections(
            adapted.decided if isinstance(adapted, AdaptedStarter) else [], self.pack
        )

    def are_decided(self, pairs: Sequence[Pair]) -> list[bool]:
        """Whether each pair is a corrected one, in any spelling. Nothing is classified."""
        if not isinstance(adapted := self.fitted, AdaptedStarter):
            return [False] * len(pairs)
        return [n >= 0 for batch in self.batches(pairs) for n in adapted.decisions(batch).tolist()]

    def with_index(self, index: Index, missing: str = "") -> "Classifier":
        if index.lang != self.lang:
            raise ParadigmError(f"The index holds text in '{index.lang}', not '{self.lang}'.")
        keys, share = self.training.get("words", ()), self.training.get("share", 0)
        if share and index.n_tokens > 200 and index.counts(keys).sum() / index.n_tokens < share / 2:
            warn(
                "This index hardly has the patterns that the model was trained on. It may have "
                "another language or other lemmas. Train again with it."
            )
        words = index.versions.get("words")
        if words and index.segments and not self.pack.has("words", words):
            warn(
                "The index was built with another word table than this model reads typed words "
                "with, so some lemmas may not match. Build the index anew, and train again."
            )
        return replace(self, index=index, missing_index=missing)

    def with_own(self, own: State) -> "Classifier":
        """Replace parts of the pack. Under a fitted model, the change waits for the next fit."""
        next_pack = (self.next_pack or self.pack).with_own(**own)
        if self.fitted is None:
            return replace(self, pack=self.pack.with_own(**own), next_pack=next_pack)
        warn("The fitted model keeps what it was trained with. The change applies at the next fit.")
        return replace(self, next_pack=next_pack)

    def pack_parts(self) -> set[str]:
        """The parts of the pack that the answers depend on."""
        parts = Pack.word_parts()
        if self.fitted:
            return parts | self.fitted.pack_parts()
        if self.template is None and self.pack.starter:
            return parts | {"starter", *self.model.pack_parts()}
        return parts

    def fit(self, pairs: Sequence[Pair], *, from_starter: bool = False) -> "Classifier":
        pairs = training_pairs(pairs, from_starter)
        pack = self._training_pack(from_starter)
        model = self._new_model(pack, from_starter)
        self._check_corpus(model)
        model.fit(Batch(pairs, self.index, pack))
        # The commonest function words are what patterns are made of.
        keys, counts = self.index.frequencies
        counts = np.where((keys & CLASS_BITS == OTHER) & (counts >= 20), counts, 0)
        top = np.argsort(-counts, kind="stable")[: min(FINGERPRINT_WORDS, np.count_nonzero(counts))]
        training = {"words": keys[top], "share": counts[top].sum() / max(1, self.index.n_tokens)}
        training |= {"pairs": np.unique(unordered_keys(pairs)), "from_starter": from_starter}
        training["origins"] = sorted({o for pair in pairs for o in pair.origin.split(",") if o})
        return replace(self, pack=pack, fitted=model, training=training)

    def count_trained_on(self, pairs: Sequence[Pair]) -> int:
        """How many of the pairs stood in the training data, in either order."""
        return int(np.isin(unordered_keys(pairs), self.training.get("pairs", [])).sum())

    def was_taught(self, pairs: Sequence[Pair]) -> Array:
        """Whether the model's encoder or starter was trained on each pair, with any label."""
        parts, encoder = self.pack_parts(), self.pack.encoder
        states = [self.pack.starter] if "starter" in parts else []
        states += [encoder.state] if encoder and "encoder" in parts else []
        # The pair is known as typed, or in the citation forms that the model reads.
        keys = np.stack([unordered_keys(pairs), unordered_keys(self.batch(pairs).terms)])
        found = [HashSet(state["taught"]).contains(keys) for state in states if "taught" in state]
        return np.any(found, axis=(0, 1)) if found else np.zeros(len(pairs), bool)

    def batch(self, pairs: Sequence[Pair]) -> Batch:
        self._check_corpus(self.fitted)
        return Batch(pairs, self.index, self.pack)

    def corpus(self) -> Index:
        """The index, for a question that only text can answer."""
        if not self.index.n_tokens:
            absent = f", and the index is not at {self.missing_index}" * bool(self.missing_index)
            raise ParadigmError(
                f"This needs a corpus{absent}. Give an index, or collect some text."
            )
        return self.index

    def corpus_batch(self, pairs: Sequence[Pair]) -> Batch:
        return Batch(pairs, self.corpus(), self.pack)

    def evidence(self, pairs: Sequence[Pair]) -> list[Evidence]:
        return self.batch(pairs).evidence()

    def classify(self, pairs: Sequence[Pair]) -> list[Prediction]:
        # A model that a config names may have the user's own groups, or hold a GPU.
        if self.template is not None or len(pairs) < MIN_THREADED:
            return [p for batch in self.batches(pairs) for p in predict(self.model, batch)]

        def classify_from(start: int, size: int = THREAD_BATCH_SIZE) -> list[Prediction]:
            return predict(self.model, self.batch(pairs[start : start + size]))

        # While one batch is in the encoder or in NumPy, another has the interpreter.
        with _ALL_CORES, collection_paused(), threadpool_limits(1):
            # The first few pairs load what each thread would load for itself.
            first = classify_from(0, FIRST_PAIRS)
            starts = range(FIRST_PAIRS, len(pairs), THREAD_BATCH_SIZE)
            return list(chain(first, *map_threaded(classify_from, starts)))

    def batches(self, pairs: Sequence[Pair]) -> Iterator[Batch]:
        return (self.batch(pairs[at : at + BATCH_SIZE]) for at in range(0, len(pairs), BATCH_SIZE))

    def get_state(self) -> State:
        waiting = self.next_pack.own if self.next_pack else {}
        return {
            "lang": self.lang,
            "pack": list_files(self.pack, self.pack_parts()),
            "resources": self.pack.own,
            "next_resources": {n: v for n, v in waiting.items() if v is not self.pack.own.get(n)},
            "training": self.training,
            "model": self.fitted.get_state() if self.fitted else None,
        }

    def with_state(
        self, state: State, installed: Pack, read: Callable[[str], PackFile]
    ) -> "Classifier":
        """What `get_state` described, without its corpus. `read` opens a carried part's file."""
        if state["lang"] != self.lang:
            raise ParadigmError(
                f"The saved component is for '{state['lang']}', but the pipeline for '{self.lang}'."
            )
        # A part that a later release added must not change how a format-2 model reads words.
        listing = dict.fromkeys(Pack.word_parts()) | state["pack"] if "pack" in state else {}
        listing = {name: digest for name, digest in listing.items() if name not in Pack.UNCARRIED}
        pack = restore_files(installed, listing, read).with_own(**state["resources"])
        # A new model learns from the newest data, but reads words as the corpus was read.
        next_pack = installed.with_files(
            {n: pack.files[n] for n in Pack.word_parts() & pack.files.keys()}
        )
        next_pack = next_pack.with_own(**pack.own | state.get("next_resources", {}))
        model = self._saved_model(state, pack) if state["model"] is not None else None
        return Classifier(
            Index(self.lang), pack, self.template, model, state["training"], next_pack
        )

    def _saved_model(self, state: State, pack: Pack) -> Model:
        saved, from_starter = state["model"], state["training"]["from_starter"]
        model: Model
        try:
            if from_starter or self.template:
                model = self._new_model(pack, from_starter)
            else:
                model = Stacked(make_groups(saved["groups"]))
            if "pack" not in state and not from_starter:
                saved = upgrade_trained(saved, model.pack_parts(), pack)
            model.set_state(saved)
        except KeyError:
            raise ParadigmError(
                "The saved model is not of the kind that the config names."
            ) from None
        return model

    def _training_pack(self, from_starter: bool) -> Pack:
        pack = self.next_pack or self.pack
        if from_starter and "starter" in self.pack_parts():
            # Corrections are made to the answers that the user has seen.
            return self.pack.with_own(**pack.own)
        return pack

    def _new_model(self, pack: Pack, from_starter: bool) -> Model:
        if from_starter:
            return AdaptedStarter(pack)
        return copy.deepcopy(self.template) if self.template else default_model()

    def _check_corpus(self, model: Model | None) -> None:
        if self.missing_index and model and model.needs_corpus:
            raise ParadigmError(
                f"This model reads only its corpus, and the index is not at {self.missing_index}. "
                "Name it with --index or attach, or train with --with-index."
            )


def predict(model: Model, batch: Batch) -> list[Prediction]:
    scores = model.predict(batch)
    columns = scores.values.tolist(), scores.values.argmax(axis=1).tolist(), scores.sources
    return [
        Prediction(
            pair.x,
            pair.y,
            model.labels[best] if sources else None,
            values[best] if sources else 0.0,
            dict(zip(model.labels, values, strict=True)) if sources else {},
            sources,
            (x.shown, y.shown),
            pos,
            count,
        )
        for pair, (x, y, pos), count, values, best, sources in zip(
            batch.pairs, batch.entries, batch.meetings.tolist(), *columns, strict=True
        )
    ]


def training_pairs(pairs: Sequence[Pair], from_starter: bool = False) -> list[Pair]:
    """Check labelled pairs, and say what is doubtful about them."""
    known = [pair for pair in pairs if pair.label != UNKNOWN]
    if len(known) < len(pairs):
        warn(f"Left out {len(pairs) - len(known)} pairs labelled '{UNKNOWN}', which is no class.")
    labels = Counter(pair.label for pair in known)
    if len(labels) < (1 if from_starter else 2):
        raise ParadigmError(f"Training needs pairs of at least two labels, but got {list(labels)}.")
    if disputed := sorted(contradictions(known), key=str):
        message = f"{len(disputed)} pairs have contradictory labels, such as {disputed[0][:2]}."
        if from_starter:
            raise ParadigmError(f"{message} Corrections must hold exactly, so keep one of each.")
        warn(f"{message} All their rows are used.")
    if not from_starter and "unrelated" not in labels and labels.keys() <= set(LABELS):
        warn(
            "No training pair is 'unrelated', so the model will give every pair that it knows "
            "something about one of the other labels."
        )
    return known
