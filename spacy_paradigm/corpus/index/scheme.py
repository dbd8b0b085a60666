"""What made an index's lemmas, so that those of two taggers never mix."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ParadigmError
from ...lang.carried import FORMAT_1_FILES

# Files of these formats bring their own lemmas, which no word table repairs.
UNREPAIRED = ("conllu", "vertical")
_VERSIONED = {"words": "word table", "model": "pipeline version"}


class Scheme(NamedTuple):
    """`versions` holds, where known, the hash of the word table and the pipeline's version."""

    lang: str
    tagger: str
    versions: Mapping[str, str]

    @classmethod
    def of(cls, lang: str, tagger: str, words: str | None, model: str | None = None) -> "Scheme":
        versions = {"words": None if tagger in UNREPAIRED else words, "model": model}
        return cls(lang, tagger, {name: value for name, value in versions.items() if value})

    def joined(self, new: "Scheme", name: object) -> "Scheme":
        """The scheme of both texts together. `name` stands for this one's in an error."""
        if self.lang != new.lang:
            raise ParadigmError(f"{name} holds text in '{self.lang}', not '{new.lang}'.")
        if self.tagger != new.tagger:
            raise ParadigmError(
                f"{name} was tagged by '{self.tagger}' and the new text by '{new.tagger}', whose "
                "lemmas would not match. Use the same tagger, or a new index."
            )
        for key, what in _VERSIONED.items():
            old, other = self.versions.get(key), new.versions.get(key)
            if old and other and old != other:
                raise ParadigmError(
                    f"{name} was tagged with the {what} {old} and the new text with {other}, whose "
                    "lemmas may not match. Index all the text into a new folder."
                )
        return self._replace(versions={**self.versions, **new.versions})


def format_1_versions(lang: str, tagger: str) -> dict[str, str]:
    """Format 1 recorded none, but had only one word table."""
    return dict(Scheme.of(lang, tagger, FORMAT_1_FILES.get(lang, {}).get("words")).versions)
