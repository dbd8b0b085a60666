"""Terms that are near in meaning, since most synonyms never meet in a sentence."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..lang.pack import Pack
from ..terms.extraction import Term
from ..util.arrays import Array

BLOCK_ROWS = 500


def term_vectors(terms: Sequence[Term], pack: Pack) -> Array:
    """(terms, width): by the encoder, or by the word vectors of a pack that has none."""
    texts = [term.text for term in terms]
    return pack.encoder.vectors(texts) if pack.encoder else pack.vectors.lookup(texts)


def nearest(vectors: Array, rows: Array, among: Array, n: int) -> Iterator[tuple[int, int, float]]:
    """(row, one of its n nearest other rows of `among`, their cosine)."""
    others, n = vectors[among].T, min(n, len(among))
    for start in range(0, len(rows) if n else 0, BLOCK_ROWS):
        block = rows[start : start + BLOCK_ROWS]
        cosines = vectors[block] @ others
        cosines[block[:, None] == among] = 0
        for _ in range(n):
            best = np.arange(len(block)), cosines.argmax(axis=1)
            found = zip(
                block.tolist(), among[best[1]].tolist(), cosines[best].tolist(), strict=True
            )
            yield from ((row, other, cosine) for row, other, cosine in found if cosine > 0)
            cosines[best] = 0
