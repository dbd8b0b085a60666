"""A network with its tokenizer, in one file."""

from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from tokenizers import Tokenizer

from .network import PairNetwork, Shape


@dataclass
class Checkpoint:
    """`frame` holds the ids that open and separate a sentence pair. A student uses none."""

    network: PairNetwork
    tokenizer: Tokenizer
    frame: list[int]

    def write(self, path: Path) -> None:
        saved = {"shape": asdict(self.network.shape), "weights": self.network.state_dict()}
        torch.save(saved | {"tokenizer": self.tokenizer.to_str(), "frame": self.frame}, path)

    @classmethod
    def read(cls, path: Path) -> "Checkpoint":
        saved = torch.load(path, map_location="cpu", weights_only=True)
        network = PairNetwork(Shape(**saved["shape"]))
        network.load_state_dict(saved["weights"])
        return cls(network, Tokenizer.from_str(saved["tokenizer"]), saved["frame"])
