"""The pack files that a saved model takes with it, so that later packs cannot change it."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ..errors import ParadigmError
from ..util.scratch import PARTIAL
from ..util.storage import damaged, write_whole
from .pack import Pack
from .parts import PackFile

# The hash of each part's file, or None where the model was made without that part.
Listing = Mapping[str, str | None]

# Format 1 carried no files: its models and indexes were made with these.
FORMAT_1_FILES = {
    "en": {
        "words": "abc069b6c5c3a171",
        "vectors": "d87148fc4f4b0f95",
        "lexicon": "c1f05d28d7e033e1",
        "markers": "0d9c836a60e2d7dd",
        "cues": "b3fcc725495d22ee",
        "affixes": "a31797995a262104",
        "weights": "ba0434758d67b7ea",
    },
    "de": {
        "words": "48ab5244b8a7eb46",
        "vectors": "db739cff7ebed528",
        "lexicon": "09f0b819ce9dd031",
        "markers": "b2c787351e94cd84",
        "cues": "b65adbe27fc59f9d",
        "affixes": "24a0527f82e7e174",
        "weights": "8ec9e30cd36977f0",
    },
}


def list_files(pack: Pack, parts: Iterable[str]) -> Listing:
    """The files behind some parts. A part that the user has replaced has none."""
    names = sorted(set(parts) - pack.own.keys())
    return {name: pack.files[name].digest if name in pack.files else None for name in names}


def write_files(pack: Pack, listing: Listing, folder: Path) -> None:
    """Copy the listed files. A hard link would change with an installed file that is edited."""
    folder.mkdir(exist_ok=True)
    files = {Pack.PARTS[name].file: pack.files[name] for name in listing if listing[name]}
    for name, file in files.items():
        path = folder / name
        if not (path.is_file() and path.stat().st_size and PackFile(path).digest == file.digest):
            write_whole(path, [file.buffer])
    known = {part.file for part in Pack.PARTS.values()}
    for path in list(folder.iterdir()):
        if path.name in known - files.keys() or path.name.endswith(PARTIAL):
            path.unlink()


def restore_files(installed: Pack, listing: Listing, read: Callable[[str], PackFile]) -> Pack:
    """The installed pack with the listed files in place of its own. `read` takes a part's name."""
    files: dict[str, PackFile | None] = {}
    for name, digest in listing.items():
        if name not in Pack.PARTS:
            raise ParadigmError(f"The model needs the pack part '{name}'. Upgrade spacy_paradigm.")
        if digest is None:
            files[name] = None
        elif not installed.has(name, digest):
            files[name] = file = read(name)
            if file.digest != digest:
                raise damaged(file.path)
    return installed.with_files(files)
