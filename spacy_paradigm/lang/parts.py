"""The files of a pack, and how each becomes an object."""

from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import srsly

from ..util.storage import read_state

T = TypeVar("T")


class PackFile:
    """One data file. Packs that share it share what is made of it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.made: dict[Callable, Any] = {}

    def __reduce__(self) -> tuple:
        return open_file, (self.path,)

    @cached_property
    def content(self) -> Any:
        if self.path.suffix == ".bin":
            return read_state(self.path)
        text = self.path.read_text("utf-8")
        return srsly.json_loads(text) if self.path.suffix == ".json" else text


@cache
def open_file(path: Path) -> PackFile:
    return PackFile(path)


class Part(Generic[T]):
    """An attribute of `Pack`, made from its file's content when it is first read.

    `missing` makes what stands in where a pack lacks the file.
    """

    def __init__(self, file: str, make: Callable[[Any], T], missing: Callable[[], T]) -> None:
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
