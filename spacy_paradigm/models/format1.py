"""Open the trained models of format 1, which carried no pack files."""

from ..errors import ParadigmError
from ..lang.carried import FORMAT_1_FILES
from ..lang.pack import Pack
from ..util.storage import State

_DIRECTED = {"hypernym", "hyponym"}
_LABELS = {"synonym", "antonym", "cohyponym", "unrelated", *_DIRECTED}


def upgrade_trained(state: State, parts: set[str], pack: Pack) -> State:
    """Check that the installed files are those that it was trained with, and complete its state."""
    for name, digest in FORMAT_1_FILES.get(pack.lang, {}).items():
        if name in (parts | {"words"}) - pack.own.keys() and not pack.has(name, digest):
            raise ParadigmError(
                f"This model of format 1 was trained with the {Pack.PARTS[name].file} of version "
                "0.1.0, but another is installed. Restore that file, or train again."
            )
    if "groups" not in state:
        return state
    return state | {"symmetric": _DIRECTED <= set(state["labels"]) <= _LABELS}
