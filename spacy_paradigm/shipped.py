"""The data files in the wheel."""

import json
from functools import cache
from pathlib import Path

from .storage import State, read_state

DATA = Path(__file__).parent / "data"


@cache
def shipped(lang: str, name: str) -> State | None:
    path = DATA / lang / f"{name}.bin"
    return read_state(path) if path.exists() else None


@cache
def word_lists(lang: str, name: str) -> State:
    path = DATA / lang / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}
