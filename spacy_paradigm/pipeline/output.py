"""Save what `train` made, replacing nothing but its own unchanged work."""

import filecmp
import shutil
from pathlib import Path

import srsly
import xxhash
from spacy.language import Language

from ..errors import ParadigmError
from ..util.storage import map_file, replacing_folder
from .saving import STATE_FILE

# Holds the hash of each file that `train` wrote.
RECEIPT = ".written-by-train"


def check_output(output: Path, index: Path | None = None) -> set[str]:
    """Refuse a folder that is not `train`'s own. Returns the files in it that may be replaced.

    `index` is the one that the new pipeline will refer to.
    """
    embedded = [path.resolve().parent / "index" for path in output.glob(f"*/{STATE_FILE}")]
    if index and index.resolve() in embedded:
        raise ParadigmError(f"Replacing {output} would delete {index}. Add --with-index.")
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        return set()
    if not (output / RECEIPT).is_file():
        raise _refusal(output)
    receipt = (output / RECEIPT).read_text("utf-8")
    if receipt == _format_1_receipt(output):
        # It vouches for no tagger, so those files must equal the new ones.
        ours = {path.parent.name for path in output.glob(f"*/{STATE_FILE}")}
        ours |= {"meta.json", "config.cfg", "vocab", RECEIPT}
        return {name for name in _files(output) if name.split("/")[0] in ours}
    try:
        written = dict(srsly.json_loads(receipt))
    except (ValueError, TypeError):
        raise _refusal(output) from None
    for name, digest in written.items():
        if not (output / name).is_file() or _digest(output / name) != digest:
            raise _refusal(output, name)
    return {*written, RECEIPT}


def save_pipeline(nlp: Language, output: Path) -> None:
    """Replace an earlier pipeline in one step, keeping the files that the user put into it."""
    with replacing_folder(output) as folder:
        nlp.to_disk(folder)
        srsly.write_json(folder / RECEIPT, {n: _digest(folder / n) for n in _files(folder)})
        replaceable = check_output(output)
        for name in sorted(set(_files(output)) - replaceable):
            old, new = output / name, folder / name
            if not new.exists():
                new.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(old, new, follow_symlinks=False)
            elif not filecmp.cmp(old, new, shallow=False):
                raise _refusal(output, name)


def _files(folder: Path) -> list[str]:
    paths = (path for path in folder.rglob("*") if path.is_file() or path.is_symlink())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _digest(path: Path) -> str:
    return xxhash.xxh3_64_hexdigest(map_file(path) if path.stat().st_size else b"")


def _format_1_receipt(folder: Path) -> str:
    checksum = xxhash.xxh3_64()
    for pattern in "meta.json", "config.cfg", f"*/{STATE_FILE}", "*/index/manifest.json":
        for path in sorted(folder.glob(pattern)):
            checksum.update(path.read_bytes())
    return checksum.hexdigest()


def _refusal(output: Path, changed: str = "") -> ParadigmError:
    what = f" ({changed})" if changed else ""
    return ParadigmError(
        f"{output} was not written by train, or has been changed since{what}. Choose another."
    )
