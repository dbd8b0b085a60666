"""What made an index's lemmas, so that those of two taggers never mix."""

from collections.abc import Mapping
from typing import NamedTuple

from ...errors import ParadigmError
from ...lang.carried import FORMAT_1_FILES
from ...lang.pack import Pack

# Files of these formats bring their own lemmas, which no word table repairs.
UNREPAIRED = ("conllu", "vertical")
_VERSIONED = {"words": "word table", "forms": "dictionary of forms", "model": "pipeline version"}
# The version of a dictionary that was not used.
WITHOUT = "none"


class Scheme(NamedTuple):
    """`versions` holds, where known, the hashes of the pack's tables and the pipeline's version."""

    lang: str
    tagger: str
    versions: Mapping[str, str]

    @classmethod
    def of(
        cls, lang: str, tagger: str, digests: Mapping[str, str], model: str | None = None
    ) -> "Scheme":
        """`digests` are those of the pack that tags."""
        versions = {"model": model}
        if tagger not in UNREPAIRED and "words" in digests:
            versions |= {"words": digests["words"], "forms": digests.get("forms", WITHOUT)}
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


def tagging_pack(pack: Pack, *existing: Mapping[str, str]) -> Pack:
    """The parts that tag text for indexes of these versions, so that their lemmas stay alike."""
    is_unmended = any(versions.get("forms") == WITHOUT for versions in existing)
    return pack.only("words") if is_unmended else pack.only("words", "forms")


def format_1_versions(lang: str, tagger: str) -> dict[str, str]:
    """Format 1 recorded none, but had only one word table."""
    return dict(Scheme.of(lang, tagger, FORMAT_1_FILES.get(lang, {})).versions)
