"""A pretrained text encoder, fine-tuned on the pairs. Needs the `transformer` extra."""

import json
import re
from typing import Any

import numpy as np

from ..errors import ParadigmError, require, warn
from ..evidence.batch import Batch
from ..util.arrays import Array
from .group import WORD_VECTORS, Columns, FeatureGroup, label_numbers

DEFAULT_ENCODERS = {
    "en": "sentence-transformers/all-mpnet-base-v2",
    "de": "google-bert/bert-base-german-cased",
}
FALLBACK_ENCODER = "FacebookAI/xlm-roberta-base"
BATCH_SIZE = 32
MAX_TOKENS = 32
# With one rate for all layers, a few thousand noisy pairs can make an encoder answer all alike.
HEAD_RATE, TOP_RATE, RATE_DECAY = 1e-3, 6e-5, 0.9
TRAINED_LAYERS = 12


class Encoder(FeatureGroup):
    """Its state holds the tokenizer and all weights, so a saved pipeline needs no download."""

    learns = votes = True
    parts = WORD_VECTORS

    def __init__(self, name: str | None, *, epochs: int) -> None:
        self.name, self.epochs = name, epochs
        self._loaded: tuple[Any, Any, Any] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_loaded": None}

    def fit(self, batch: Batch, labels: list[str]) -> None:
        torch, transformers = (
            require("torch", "transformer"),
            require("transformers", "transformer"),
        )
        name = self.name or DEFAULT_ENCODERS.get(batch.lang, FALLBACK_ENCODER)
        torch.manual_seed(0)
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            model = transformers.AutoModel.from_pretrained(name, use_safetensors=True).float()
        except OSError as error:
            raise ParadigmError(f"The encoder '{name}' cannot be loaded: {error}") from None
        _add_head(torch, model, labels)
        model.to(_device(torch)).train()
        rows = _encode(tokenizer.backend_tokenizer, batch)
        targets = torch.from_numpy(label_numbers(batch, labels)).to(model.device)
        weights = targets.bincount(minlength=len(labels)).clamp(min=1) ** -0.5
        random = np.random.default_rng(0)
        steps = [step for _ in range(self.epochs) for step in _by_length(rows, random)]
        optimizer = torch.optim.AdamW(_learning_rates(model), fused=True)
        schedule = transformers.get_linear_schedule_with_warmup(
            optimizer, len(steps) // 10, len(steps)
        )
        for step in steps:
            logits = _run(torch, model, [rows[row] for row in step])
            torch.nn.functional.cross_entropy(logits, targets[step], weights).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
        with torch.no_grad():
            answers = _run(torch, model.eval(), rows[:: -(-len(rows) // BATCH_SIZE)])
        if answers.std(0).max() < 0.01:
            warn(f"The encoder '{name}' learned nothing. Try a smaller one, or more pairs.")
        self.state = {
            "labels": labels,
            "config": model.config.to_json_string(),
            "tokenizer": tokenizer.backend_tokenizer.to_str(),
            "weights": {
                key: value.cpu().half().numpy() for key, value in model.state_dict().items()
            },
        }

    def extract(self, batch: Batch) -> Columns:
        torch = require("torch", "transformer")
        tokenizer, model = self._load(torch)
        rows = _encode(tokenizer, batch)
        values = np.zeros((len(batch), len(self.state["labels"])))
        with torch.no_grad():
            for step in _by_length(rows, np.random.default_rng(0)):
                values[step] = (
                    _run(torch, model, [rows[row] for row in step]).log_softmax(1).cpu().numpy()
                )
        return dict(zip(self.state["labels"], values.T, strict=True))

    def _load(self, torch: Any) -> tuple[Any, Any]:
        if self._loaded is None or self._loaded[0] is not self.state:
            transformers = require("transformers", "transformer")
            config = transformers.AutoConfig.for_model(**json.loads(self.state["config"]))
            model = transformers.AutoModel.from_config(config, trust_remote_code=False).float()
            _add_head(torch, model, self.state["labels"])
            model.load_state_dict(
                {key: torch.tensor(a) for key, a in self.state["weights"].items()}
            )
            tokenizer = require("tokenizers", "transformer").Tokenizer.from_str(
                self.state["tokenizer"]
            )
            self._loaded = self.state, tokenizer, model.to(_device(torch)).eval()
        return self._loaded[1:]


def _device(torch: Any) -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


def _add_head(torch: Any, model: Any, labels: list[str]) -> None:
    model.relation_head = torch.nn.Linear(model.config.hidden_size, len(labels))
    torch.nn.init.zeros_(model.relation_head.weight)


def _learning_rates(model: Any) -> list[dict[str, Any]]:
    """The lower a layer, the less it changes. Embeddings and the lowest layers stay as they are."""
    groups, top = [], model.config.num_hidden_layers - 1
    for name, weights in model.named_parameters():
        layer = re.search(r"\.(\d+)\.", name)
        if name.startswith("relation_head"):
            groups.append({"params": weights, "lr": HEAD_RATE})
        elif layer and (depth := top - int(layer[1])) < TRAINED_LAYERS:
            groups.append({"params": weights, "lr": TOP_RATE * RATE_DECAY**depth})
        else:
            weights.requires_grad_(False)
    return groups


def _encode(tokenizer: Any, batch: Batch) -> list[list[int]]:
    tokenizer.enable_truncation(MAX_TOKENS)
    # Some tokenizers come set to pad, and their padding would be read as text.
    tokenizer.no_padding()
    # The space makes the first word split into the same pieces as it does in running text.
    return [tokenizer.encode(f" {x} / {y}").ids for x, y in batch.names]


def _by_length(rows: list[list[int]], random: np.random.Generator) -> list[Array]:
    """Batches in random order, of roughly equal lengths so that little is padding."""
    order = np.argsort(np.array([len(row) for row in rows]) + 3 * random.random(len(rows)))
    steps = np.array_split(order, -(-len(rows) // BATCH_SIZE))
    return [steps[place] for place in random.permutation(len(steps))]


def _run(torch: Any, model: Any, rows: list[list[int]]) -> Any:
    width = max(map(len, rows))
    ids = [row + [model.config.pad_token_id] * (width - len(row)) for row in rows]
    mask = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
    kind = model.device.type
    # Without hardware support, bfloat16 is slower than float32.
    quick = (
        torch.cuda.is_bf16_supported() if kind == "cuda" else torch.cpu._is_avx512_bf16_supported()
    )
    tokens, real = (torch.tensor(table, device=model.device) for table in (ids, mask))
    with torch.autocast(kind, torch.bfloat16, enabled=quick):
        states = model(input_ids=tokens, attention_mask=real).last_hidden_state.float()
    return model.relation_head((states * real[..., None]).sum(1) / real.sum(1, keepdim=True))
