"""Turn a published BERT or XLM-R into our network, with only the pieces that our texts use."""

import json
from collections import Counter
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from .batches import ROW_TOKENS
from .checkpoint import Checkpoint
from .network import PairNetwork, Shape

STUDENTS = {
    "en": "sentence-transformers/all-MiniLM-L12-v2",
    "de": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
TEACHERS = {
    "en": ["intfloat/e5-large-v2"],
    "de": ["FacebookAI/xlm-roberta-large", "google-bert/bert-base-german-cased"],
}
# A student keeps its lowest layers, which hold most of what it knows about words.
ALONE_LAYERS, JOINT_LAYERS = 6, 2
MAX_PIECES = 26_000
# Single letters up to the end of Greek stay, so that any term can be spelled.
LAST_LETTER = 0x3FF
_PARTS = {
    "mix": "attention.output.dense",
    "first_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "last_norm": "output.LayerNorm",
}


def convert(name: str, texts: Sequence[str], *, student: bool) -> Checkpoint:
    published, reader = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    tokenizer, kept = _prune(reader.backend_tokenizer, texts, reader.all_special_ids)
    config, given = published.config, published.state_dict()
    layers = ALONE_LAYERS + JOINT_LAYERS if student else config.num_hidden_layers
    alone = ALONE_LAYERS if student else 0
    network = PairNetwork(
        Shape(len(kept), config.hidden_size, config.num_attention_heads, layers, alone)
    )
    # RoBERTa counts positions from just after its padding token.
    first = config.pad_token_id + 1 if "roberta" in config.model_type else 0
    positions = given["embeddings.position_embeddings.weight"][first : first + ROW_TOKENS]
    weights = {
        "pieces.weight": given["embeddings.word_embeddings.weight"][kept],
        "positions.weight": positions + given["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in "weight", "bias":
        weights[f"norm.{kind}"] = given[f"embeddings.LayerNorm.{kind}"]
        for layer in range(layers):
            theirs = f"encoder.layer.{layer}"
            weights[f"layers.{layer}.attend.{kind}"] = torch.cat(
                [given[f"{theirs}.attention.self.{p}.{kind}"] for p in ("query", "key", "value")]
            )
            for ours, part in _PARTS.items():
                weights[f"layers.{layer}.{ours}.{kind}"] = given[f"{theirs}.{part}.{kind}"]
    network.load_state_dict(network.state_dict() | weights)
    frame = [kept.index(reader.cls_token_id), kept.index(reader.sep_token_id)]
    return Checkpoint(network, tokenizer, [] if student else frame)


def _prune(
    tokenizer: Tokenizer, texts: Sequence[str], special: list[int]
) -> tuple[Tokenizer, list[int]]:
    """A tokenizer of the most used pieces, and their earlier ids."""
    tokenizer.no_padding()
    tokenizer.no_truncation()
    uses: Counter[int] = Counter()
    for start in range(0, len(texts), 100_000):
        for text in tokenizer.encode_batch_fast(list(texts[start : start + 100_000])):
            uses.update(text.ids)
    letters = [
        number
        for piece, number in tokenizer.get_vocab().items()
        if len(bare := piece.removeprefix("##").removeprefix("▁")) <= 1 and bare <= chr(LAST_LETTER)
    ]
    kept = sorted({*special, *letters, *(number for number, _ in uses.most_common(MAX_PIECES))})
    # Without added tokens, a term such as "[SEP]" is read as the text that it is.
    spec = json.loads(tokenizer.to_str()) | {"added_tokens": [], "post_processor": None}
    model = spec["model"]
    if model["type"] == "Unigram":
        pieces = model["vocab"]
        model["vocab"] = [pieces[old] if old < len(pieces) else ["<mask>", 0] for old in kept]
        model["unk_id"] = kept.index(model["unk_id"])
    else:
        model["vocab"] = {tokenizer.id_to_token(old): new for new, old in enumerate(kept)}
    return Tokenizer.from_str(json.dumps(spec)), kept
