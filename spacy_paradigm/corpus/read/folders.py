"""Find the files of a folder that may hold prose."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import ParadigmError
from ...util.files import plain_name
from .columns import is_side_table

# Corpora have all kinds of names, so only those that surely hold no prose are listed. Suffixes that
# are also language codes, such as .pl, are not.
_NO_PROSE = {
    "images and media": """png jpg jpeg gif svg svgz ico bmp webp avif tif tiff xpm eps psd dia mp3
        mp4 wav ogg webm mov avi""",
    "style sheets and fonts": "css scss sass less xsl xslt woff woff2 ttf otf eot",
    "code and settings": """js mjs jsx tsx map py pyc c h cpp hpp java class jar go rb php sh bat
        ps1 exe dll o wasm yml yaml toml ini cfg lock inv pickle doctree segment db sqlite""",
}
_KIND_OF_SUFFIX = {f".{end}": kind for kind, ends in _NO_PROSE.items() for end in ends.split()}
_SETTINGS = {"makefile", "dockerfile", "cname", "gemfile", "robots.txt", "requirements.txt"}
_BACKUP = re.compile(r".*~|#.*#|~\$.*|.*\.(bak|backup|orig|rej|swp|tmp|wbk)", re.IGNORECASE)
_TOOL_FOLDERS = {"node_modules", "__pycache__", "__MACOSX"}


def list_files(
    paths: Iterable[Path], skip: Path, skipped: Counter[str] | None = None
) -> list[Path]:
    """The files given and those in the folders given, less the folder `skip`.

    In a folder, what holds no prose is left out, and counted by kind in `skipped`.
    """
    files, skipped = [], Counter() if skipped is None else skipped
    for path in paths:
        if path.is_dir():
            found = {file: _no_prose(file, path) for file in sorted(_walk(path, {skip.resolve()}))}
            skipped.update(filter(None, found.values()))
            if all(found.values()):
                raise ParadigmError(f"There are no files of text to index in {path}.")
            files += [file for file, kind in found.items() if not kind]
        elif path.exists():
            files.append(path)
        else:
            raise ParadigmError(f"{path} does not exist.")
    return files


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Follows links, but into no folder twice. Hidden files are passed over."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError as error:
        # To pass over it would drop its text from the index.
        raise ParadigmError(f"{folder} cannot be read: {error.strerror}.") from None
    seen.add(folder.resolve())
    for entry in entries:
        path = Path(entry.path)
        if entry.name.startswith(".") or entry.name in _TOOL_FOLDERS:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen:
            yield from _walk(path, seen)


def kind_without_prose(file: Path) -> str | None:
    """The kind of file that this is, if its name tells that it is not to be read."""
    name = plain_name(file).lower()
    if _BACKUP.fullmatch(name):
        return "backups"
    return "code and settings" if name in _SETTINGS else _KIND_OF_SUFFIX.get(Path(name).suffix)


def _no_prose(file: Path, root: Path) -> str | None:
    if is_side_table(file):
        return "side tables"
    return "sources of pages" if _is_source_of_a_page(file, root) else kind_without_prose(file)


def _is_source_of_a_page(file: Path, root: Path) -> bool:
    """Sphinx copies the source of a/b.html to _sources/a/b.rst.txt, which would count twice."""
    parts = file.relative_to(root).parts
    if "_sources" not in parts[:-1]:
        return False
    stem = re.sub(r"(\.(rst|md|ipynb))?(\.txt)?$", "", plain_name(file))
    folder = root.joinpath(*(part for part in parts[:-1] if part != "_sources"))
    return any((folder / page).exists() for page in (f"{stem}.html", f"{stem}/index.html"))
