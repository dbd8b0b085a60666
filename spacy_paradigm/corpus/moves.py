"""Tell from paths and hashes which files were renamed, moved or deleted."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..util.files import plain_name

# A folder that is gone counts as moved if this share of its files, or of the new folder's, are in
# both. One shared licence file is not enough.
MOVED_SHARE = 1 / 3

# The hash of each file's content, by the file's absolute path.
Files = Mapping[str, str]


def follow_index(files: Files, given: Files, old_home: str, home: Path) -> dict[str, str]:
    """The files under their new paths, if they were moved or copied along with the index."""
    if old_home in ("", str(home)):
        return dict(files)
    # Files move together with the topmost folder that does not also hold the index.
    groups: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for name in files:
        if Path(name).anchor == Path(old_home).anchor:
            way = Path(os.path.relpath(name, old_home))
            top = Path(*way.parts[: way.parts.count("..") + 1])
            tops = os.path.normpath(old_home / top), os.path.normpath(home / top)
            groups[tops][name] = os.path.normpath(home / way)
    moves: dict[str, str] = {}
    digests = set(given.values())
    for (old_top, new_top), group in groups.items():
        shared = sum(files[old] in digests or _exists(new) for old, new in group.items())
        # Where the old folder is still there, the index may have gone alone to another project.
        if _exists(new_top) and (not _exists(old_top) or shared >= MOVED_SHARE * len(group)):
            moves |= group
    return {moves.get(name, name): digest for name, digest in files.items()}


def updated(files: Files, given: Files, folders: list[Path]) -> dict[str, str]:
    """`given`, and those of `files` that it does not replace. `folders` were read in full."""
    digests, targets = set(given.values()), set(map(os.path.realpath, given))
    plain_paths = set(map(_uncompressed, given))
    others = {
        name: digest
        for name, digest in files.items()
        if name not in given and not _within(name, folders)
    }
    gone = {name: digest for name, digest in others.items() if is_gone(name)}
    moved = [old for folder in folders for old in _earlier_places(folder, given, others, gone)]

    def is_replaced(name: str) -> bool:
        if name not in gone:
            return os.path.realpath(name) in targets
        return gone[name] in digests or _uncompressed(name) in plain_paths or _within(name, moved)

    return {name: digest for name, digest in others.items() if not is_replaced(name)} | dict(given)


def is_gone(name: str) -> bool:
    # Standard input has a name that is no path.
    return Path(name).is_absolute() and not _exists(name)


def _exists(name: str) -> bool:
    return os.path.exists(name)  # noqa: PTH110 (Path.exists raises where access is denied)


def _uncompressed(name: str | Path) -> Path:
    return Path(name).parent / plain_name(Path(name))


def _within(name: str, folders: Iterable[Path]) -> bool:
    return any(map(Path(name).is_relative_to, folders))


def _earlier_places(folder: Path, given: Files, others: Files, gone: Files) -> list[Path]:
    """Where `folder` stood before it was moved or renamed."""
    inside = {Path(n).relative_to(folder): d for n, d in given.items() if _within(n, [folder])}
    paths_of = defaultdict(list)
    for path, digest in inside.items():
        paths_of[digest].append(path)
    candidates = {
        _strip_shared(Path(name).parent, path.parent)
        for name, digest in gone.items()
        for path in paths_of.get(digest, [])
    }
    held: dict[Path, list[str]] = defaultdict(list)
    for name in others if candidates else []:
        for place in candidates.intersection(Path(name).parents):
            held[place].append(name)
    plain_paths = set(map(_uncompressed, inside))

    def was_moved(place: Path, names: list[str]) -> bool:
        shared = sum(
            others[name] in paths_of or _uncompressed(name).relative_to(place) in plain_paths
            for name in names
        )
        enough = shared >= MOVED_SHARE * min(len(names), len(inside))
        return enough and all(name in gone for name in names)

    return [place for place, names in held.items() if was_moved(place, names)]


def _strip_shared(old: Path, new: Path) -> Path:
    """`old`, less the subfolders that it ends in just as `new` does."""
    while new.name and old.name == new.name:
        old, new = old.parent, new.parent
    return old
