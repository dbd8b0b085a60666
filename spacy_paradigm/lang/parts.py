"""The files of a pack, and how each becomes an object."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import srsly
import xxhash

from ..util.storage import Buffer, deserialize, map_file

T = TypeVar("T")


class PackFile:
    """One data file, known by its hash. Packs that share it share what is made of it.

    It is mapped at once, so it stays the same when its path is replaced or deleted.
    """

    def __init__(self, path: Path, buffer: Buffer | None = None) -> None:
        self.path = path
        self.buffer = map_file(path) if buffer is None else buffer
        self.made: dict[Callable, Any] = {}

    @cached_property
    def digest(self) -> str:
        return xxhash.xxh3_64_hexdigest(self.buffer)

    @cached_property
    def content(self) -> Any:
        if self.path.suffix == ".bin":
            return deserialize(self.buffer, self.path)
        text = str(self.buffer, "utf-8")
        return srsly.json_loads(text) if self.path.suffix == ".json" else text


class Part(Generic[T]):
    """An attribute of `Pack`, made from its file's content when it is first read.

    `missing` makes what stands in where a pack lacks the file. A part that `reads_words` helps to
    say what a typed word stands for, so every model depends on it.
    """

    def __init__(
        self,
        file: str,
        make: Callable[[Any], T],
        missing: Callable[[], T],
        *,
        reads_words: bool = False,
    ) -> None:
        self.reads_words = reads_words
        self.file, self.make, self.missing = file, make, missing

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name
        owner.PARTS[name] = self  # type: ignore[attr-defined]

    def __get__(self, pack: Any, owner: type | None = None) -> T:
        if self.name in pack.own:
            value = self.make(pack.own[self.name])
        elif file := pack.files.get(self.name):
            if self.make not in file.made:
                file.made[self.make] = self.make(file.content)
            value = file.made[self.make]
        else:
            value = self.missing()
        vars(pack)[self.name] = value
        return value
