"""The one file format of segments, models and resources, and writes that are whole or absent.

A file is a fixed preamble, a JSON tree, and the raw arrays that the tree points to. Nothing in it
is code, and its arrays are used in place through a memory map.
"""

import ctypes
import json
import mmap
import os
import struct
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import srsly
import xxhash

from ..errors import ParadigmError
from .scratch import Scratch, partial_name

FORMAT = 2
MAGIC = b"PARADIGM"
# Magic, format, length of the tree, length of the arrays, checksum of each.
PREAMBLE = struct.Struct("<8sIIQQQ")
ALIGNMENT = 64

State = dict[str, Any]
Buffer = bytes | memoryview | mmap.mmap


def serialize(state: State) -> list[Buffer]:
    """The consecutive pieces of the file for a JSON tree with arrays among its leaves."""
    pieces: list[Buffer] = []
    checksum = xxhash.xxh3_64()
    size = 0

    def store(array: np.ndarray) -> State:
        nonlocal size
        reference = {"__array__": [array.dtype.str, array.shape, size]}
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        for piece in data, bytes(-len(data) % ALIGNMENT):
            pieces.append(piece)
            checksum.update(piece)
            size += len(piece)
        return reference

    tree = json.dumps(state, default=store).encode()
    tree += b" " * (-(PREAMBLE.size + len(tree)) % ALIGNMENT)
    sums = xxhash.xxh3_64_intdigest(tree), checksum.intdigest()
    return [PREAMBLE.pack(MAGIC, FORMAT, len(tree), size, *sums), tree, *pieces]


def deserialize(buffer: Buffer, name: object, *, verify: bool = True) -> State:
    """Read what `serialize` made. Without `verify`, the arrays' checksum is not compared."""
    view = memoryview(buffer)
    if len(view) < PREAMBLE.size or view[: len(MAGIC)] != MAGIC:
        raise damaged(name)
    _, version, tree_size, size, tree_sum, checksum = PREAMBLE.unpack_from(view)
    check_format(version, name)
    tree, data = view[PREAMBLE.size :][:tree_size], view[PREAMBLE.size + tree_size :]
    if len(data) != size or xxhash.xxh3_64_intdigest(tree) != tree_sum:
        raise damaged(name)
    if verify and xxhash.xxh3_64_intdigest(data) != checksum:
        raise damaged(name)

    def load(node: State) -> Any:
        if "__array__" not in node:
            return node
        dtype, shape, offset = node["__array__"]
        return np.frombuffer(data, dtype, int(np.prod(shape)), offset).reshape(shape)

    return json.loads(bytes(tree), object_hook=load)


def damaged(name: object) -> ParadigmError:
    return ParadigmError(f"{name} is missing, truncated or corrupt. Restore it or build it again.")


def check_format(version: int, name: object) -> None:
    if version > FORMAT:
        raise ParadigmError(
            f"{name} has format {version}, and this version reads up to {FORMAT}. "
            "Upgrade spacy_paradigm."
        )


def map_file(path: Path) -> mmap.mmap:
    if not path.is_file() or not path.stat().st_size:
        raise damaged(path)
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


def read_state(path: Path) -> State:
    return deserialize(map_file(path), path)


def write_state(path: Path, state: State) -> None:
    write_whole(path, serialize(state))


def write_json(path: Path, value: Any) -> None:
    # Only with sorted keys does srsly write exact floats, and file names that are not UTF-8.
    write_whole(path, [srsly.json_dumps(value, indent=1, sort_keys=True).encode()])


def write_whole(path: Path, pieces: Iterable[Buffer]) -> None:
    """Write a file that appears whole or not at all."""
    partial = partial_name(path)
    try:
        with partial.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yield a new folder, which takes the place of `path` if the block succeeds."""
    path = path.resolve()
    with Scratch(beside=path) as partial:
        yield partial
        if path.exists():
            _exchange(partial, path)
        else:
            partial.rename(path)


def _exchange(new: Path, old: Path) -> None:
    # Only renameat2 swaps two folders in one step, so that a kill cannot fall between.
    if sys.platform == "linux" and (swap := getattr(ctypes.CDLL(None), "renameat2", None)):
        at_fdcwd, rename_exchange = -100, 2
        if swap(at_fdcwd, bytes(new), at_fdcwd, bytes(old), rename_exchange) == 0:
            return
    aside = old.rename(old.with_name(f"{old.name}.{uuid.uuid4().hex[:8]}.earlier"))
    new.rename(old)
    aside.rename(new)
