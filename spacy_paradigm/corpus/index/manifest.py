"""The small JSON file that says which segments make up an index."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import srsly

from ...errors import ParadigmError
from ...util.scratch import PARTIAL
from ...util.storage import FORMAT, check_format, damaged, write_json
from .scheme import Scheme, format_1_versions
from .segment import SUFFIX

NAME = "manifest.json"


@dataclass
class Manifest:
    """`pending` holds the finished segments of a build that has not ended. Readers ignore them.

    `files` holds each indexed file's hash, since files with the same content share their text.
    `home` is where the index stood when those paths were recorded.
    """

    lang: str
    tagger: str
    segments: list[str] = field(default_factory=list)
    pending: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    home: str = ""

    @property
    def scheme(self) -> Scheme:
        return Scheme(self.lang, self.tagger, self.versions)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / NAME
        if not path.is_file():
            raise ParadigmError(
                f"{folder} is not an index: it has no {NAME}. "
                "Build one with: python -m spacy paradigm index"
            )
        try:
            fields = srsly.read_json(path)
            version = fields.pop("format")
            check_format(version, path)
            if version == 1:
                fields["versions"] = format_1_versions(fields["lang"], fields["tagger"])
            manifest = cls(**fields | {"segments": fields["segments"]})
            if all(Path(name).name == name for name in manifest.segments + manifest.pending):
                return manifest
        except ParadigmError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise damaged(path)

    def write(self, folder: Path) -> None:
        fields = {"format": FORMAT, **asdict(self)}
        write_json(folder / NAME, fields)

    def sweep(self, folder: Path) -> None:
        """Delete the segments that are no longer listed, and what interrupted writes left."""
        listed = {*self.segments, *self.pending}
        for path in [*folder.glob(f"*{SUFFIX}"), *folder.glob(f".*{PARTIAL}")]:
            if path.name not in listed:
                path.unlink(missing_ok=True)


def versions_in(folder: Path) -> dict[str, str]:
    """What made the lemmas of the index in a folder, if it has one with any text."""
    manifest = Manifest.read(folder) if (folder / NAME).is_file() else None
    return manifest.versions if manifest and (manifest.segments or manifest.pending) else {}
