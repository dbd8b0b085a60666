"""The small JSON file that says which segments make up an index."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ...errors import ParadigmError
from ...util.storage import FORMAT, PARTIAL, check_format, damaged, write_whole
from .segment import SUFFIX

NAME = "manifest.json"


@dataclass
class Manifest:
    """`pending` holds the finished segments of a build that has not ended. Readers ignore them.

    `files` holds each indexed file's hash, since files with the same content share their text.
    """

    lang: str
    tagger: str
    segments: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / NAME
        if not path.is_file():
            raise ParadigmError(
                f"{folder} is not an index: it has no {NAME}. "
                "Build one with: python -m spacy paradigm index"
            )
        try:
            fields = json.loads(path.read_bytes())
            check_format(fields["format"], path)
            manifest = cls(**fields | {"segments": fields["segments"]})
            if all(Path(name).name == name for name in manifest.segments + manifest.pending):
                return manifest
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            pass
        raise damaged(path)

    def write(self, folder: Path) -> None:
        write_whole(folder / NAME, [json.dumps(asdict(self), indent=1).encode()])

    def sweep(self, folder: Path) -> None:
        """Delete the segments that are no longer listed, and what interrupted writes left."""
        listed = {*self.segments, *self.pending}
        for path in [*folder.glob(f"*{SUFFIX}"), *folder.glob(f".*{PARTIAL}")]:
            if path.name not in listed:
                path.unlink(missing_ok=True)


def check_scheme(have: tuple[str, str], new: tuple[str, str], name: object) -> None:
    """Refuse to mix (language, tagger) pairs."""
    if have[0] != new[0]:
        raise ParadigmError(f"{name} holds text in '{have[0]}', not '{new[0]}'.")
    if have[1] != new[1]:
        raise ParadigmError(
            f"{name} was tagged by '{have[1]}' and the new text by '{new[1]}', whose lemmas "
            "would not match. Use the same tagger, or a new index."
        )
