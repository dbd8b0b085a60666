"""Temporary folders that a killed process cannot leave behind for good."""

import os
import re
import shutil
import tempfile
import uuid
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

PARTIAL = ".partial"
_SCRATCH = re.compile(rf"(\..+\.[0-9a-f]{{8}}\{PARTIAL})(\.lock)?")


def partial_name(path: Path) -> Path:
    return path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}{PARTIAL}")


class Scratch:
    """A hidden folder beside a path, or else a private one among the temporary files.

    Its owner holds a lock, which ends with the process. A new one removes those with no owner.
    """

    def __init__(self, beside: Path | None = None) -> None:
        self.path = partial_name(beside or Path(tempfile.gettempdir()).resolve() / "spacy_paradigm")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        _sweep(self.path.parent)
        lock = _lock(self.path)
        lock.acquire()
        self.close = weakref.finalize(self, _remove, self.path, lock, os.getpid())
        self.path.mkdir(0o777 if beside else 0o700)

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()


def _lock(folder: Path) -> FileLock:
    return FileLock(f"{folder}.lock", thread_local=False)


def _remove(folder: Path, lock: FileLock, owner: int) -> None:
    # A forked worker has a copy of the object, but the folder is not its own.
    if os.getpid() == owner:
        shutil.rmtree(folder, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            Path(lock.lock_file).unlink()


def _sweep(parent: Path) -> None:
    for path in list(parent.glob(f".*{PARTIAL}*")):
        match = _SCRATCH.fullmatch(path.name)
        # A folder in use times out, and another user's is not permitted: both are an OSError.
        if match and (match[2] or path.is_dir()):
            with suppress(OSError):
                lock = _lock(parent / match[1])
                lock.acquire(timeout=0)
                _remove(parent / match[1], lock, os.getpid())
