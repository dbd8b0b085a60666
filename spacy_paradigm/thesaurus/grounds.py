"""Say in plain words what each kind of evidence holds about a pair."""

from collections import Counter
from collections.abc import Callable, Iterator

from ..evidence.batch import Batch
from ..evidence.spelled import LONG_FORM, spelled_out
from ..features.form import WordForm
from ..features.frames import Frames
from ..features.glossary import stated_labels
from ..features.group import FeatureGroup, sided
from ..features.lexicon import DIRECT_PATHS, LexiconPaths
from ..features.term_encoder import TermEncoding
from ..features.term_form import compare
from ..pairs.pair import LABELS, Prediction

_RELATIONS = {
    "synonym": "{x} and {y} mean the same",
    "antonym": "{x} and {y} are opposites",
    "hypernym": "{x} is a kind of {y}",
    "hyponym": "{y} is a kind of {x}",
    "cohyponym": "{x} and {y} are two of a kind",
    "holonym": "{x} is a part of {y}",
    "meronym": "{y} is a part of {x}",
    "unrelated": "{x} and {y} stand in none of the relations",
}
# Columns that end in X are about x and y as given here, and those in Y about the reverse.
_FORMS = {
    "same term": "They are two spellings of one term.",
    "same parts": "They have the same parts in another order.",
    "abbreviates X": "{x} can be short for {y}.",
    "heads X": "{x} is the head of {y}.",
    "modifies X": "{y} only begins with {x}.",
    "same head": "They have the same head.",
    "negates X": "{x} is {y} with a negating affix.",
    "opposed": "They differ only in two opposed affixes.",
}
_FRAMES = {
    "example X": "gives {y} as an example of {x}",
    "other X": "counts {x} among {y}",
    "kind X": "calls {x} a kind of {y}",
    "copula X": "says that {x} is {y}",
    "alias X": "gives {y} as another name for {x}",
    "gloss X": "explains {x} by {y}",
    "bracket X": "puts {y} in brackets or after a slash behind {x}",
    "contrast X": "sets {x} against {y}",
    "either X": "gives {x} and {y} as alternatives",
    "or X": "joins {x} and {y} by “or”",
    "and X": "joins {x} and {y} by “and”",
}
MAX_FRAMES = 3


def times(count: int) -> str:
    return "once" if count == 1 else f"{count:,} times"


class _Grounds:
    """What each feature group that has something to tell says about one pair."""

    def __init__(self, batch: Batch, prediction: Prediction) -> None:
        self.batch, self.prediction = batch, prediction
        self.x, self.y = (f"“{term}”" for term in batch.terms[0])

    def of_pack(self) -> dict[str, Callable[[], Iterator[str]]]:
        x, y = self.batch.terms[0]
        return {
            "correction": lambda: iter(["A person has decided this pair."]),
            "term_encoder": self._encoder,
            "glossary": self._glossary,
            "lexicon": self._lexicon,
            "term_form": lambda: self._form(compare(x, y, self.batch.pack)),
            "form": lambda: self._form(self._columns(WordForm())),
        }

    def of_corpus(self) -> dict[str, Callable[[], Iterator[str]]]:
        return {"frames": self._frames, "association": self._association}

    def _encoder(self) -> Iterator[str]:
        columns = self._columns(TermEncoding())
        shares = {label: columns.get(f"{sided(label)} share", 0) for label in LABELS}
        best = max(shares, key=shares.__getitem__)
        yield f"By the terms alone, the encoder is {shares[best]:.0%} sure that {self._say(best)}."

    def _glossary(self) -> Iterator[str]:
        for label, _ in Counter(stated_labels(self.batch)[0]).most_common(2):
            yield f"The glossary lists that {self._say(label)}."

    def _lexicon(self) -> Iterator[str]:
        columns = self._columns(LexiconPaths())
        weights = {label: max(map(columns.__getitem__, p)) for label, p in DIRECT_PATHS.items()}
        # Synonyms share their parents too, so the closer relation is named first.
        if found := [label for label, weight in weights.items() if weight > 0]:
            label = self.prediction.label if self.prediction.label in found else found[0]
            yield f"The dictionary has a sense in which {self._say(str(label))}."

    def _form(self, columns: dict[str, float]) -> Iterator[str]:
        yield from self._fired(_FORMS, columns)[:1]

    def _frames(self) -> Iterator[str]:
        for text in self._fired(_FRAMES, self._columns(Frames()))[:MAX_FRAMES]:
            yield f"The corpus {text}."

    def _association(self) -> Iterator[str]:
        x, y, _ = self.batch.entries[0]
        yield (
            f"The corpus has {self.x} {times(x.frequency)} and {self.y} {times(y.frequency)}. "
            f"They meet {times(self.prediction.count)}."
        )

    def _fired(self, texts: dict[str, str], columns: dict[str, float]) -> list[str]:
        """The texts of the columns that are not 0, in their own order."""
        found = []
        for name, text in texts.items():
            turned = name.removesuffix("X") + "Y"
            ours, theirs = columns.get(name, 0), columns.get(turned, 0)
            x, y = (self.x, self.y) if ours >= theirs else (self.y, self.x)
            if max(ours, theirs) > 0:
                found.append(text.format(x=x, y=y))
        return found

    def _columns(self, group: FeatureGroup) -> dict[str, float]:
        return {name: float(values[0]) for name, values in group.extract(self.batch).items()}

    def _say(self, label: str) -> str:
        return _RELATIONS[label].format(x=self.x, y=self.y)


def grounds(batch: Batch, prediction: Prediction, weights: dict[str, float]) -> list[str]:
    """For the batch's one pair. What speaks most for the label comes first."""
    if prediction.label is None:
        return ["Neither the corpus nor the language's data knows both terms."]
    meant = spelled_out(batch) if LONG_FORM in prediction.sources else batch
    defined = [
        f"The corpus defines “{short}” as “{long}”."
        for short, long in zip(batch.pairs[0][:2], meant.pairs[0][:2], strict=True)
        if short != long
    ]
    tell = _Grounds(meant, prediction).of_pack() | _Grounds(batch, prediction).of_corpus()
    sources = sorted(tell.keys() & set(prediction.sources), key=lambda n: (-weights.get(n, 0), n))
    return defined + [ground for name in sources for ground in tell[name]()]
