"""What the pack's term encoder makes of the two terms."""

import numpy as np

from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..lang.vectors import unit
from ..pairs.pair import INVERSE
from ..terms.familiar import familiar_shares
from ..util.arrays import Array
from .group import WORD_VECTORS, Columns, MirroredGroup, distinct, sided, where_known
from .vectors import KernelRidge

# The encoder is never quite sure, so smaller probabilities say nothing more.
FLOOR = 2e-3
KERNEL_SHARPNESS = 3
_COSINES = ("cosine", "parent of X", "parent of Y")


def _familiarity(batch: Batch) -> Array:
    """(pairs, 2)."""
    terms, sides = distinct(batch.terms)
    return familiar_shares(terms, batch.pack)[sides.reshape(-1, 2)]


def _is_readable(batch: Batch) -> Array:
    """A term must be real: known to the encoder in some part, or used by the corpus."""
    used = np.array([(x.frequency, y.frequency) for x, y, _ in batch.entries]) > 0
    real = used | (batch.memo("familiarity", _familiarity) > 0)
    return real[:, 0] & real[:, 1]


class TermEncoding(MirroredGroup):
    reads, parts = "encoder", (*WORD_VECTORS, "encoder")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset(pack.encoder.state["origins"] if pack.encoder else ())

    def extract(self, batch: Batch) -> Columns:
        encoder = batch.pack.encoder
        if encoder is None:
            return {}
        # Each pair is read in one order, so that exchanging its terms only exchanges labels.
        turned = batch.terms[:, :1] > batch.terms[:, 1:]
        found = encoder.read(np.where(turned, batch.terms[:, ::-1], batch.terms).tolist())
        inverse = [encoder.labels.index(INVERSE.get(label, label)) for label in encoder.labels]
        shares = np.where(turned, found.probabilities[:, inverse], found.probabilities)
        same = batch.terms[:, :1] == batch.terms[:, 1:]
        shares = np.where(same, (shares + shares[:, inverse]) / 2, shares)
        columns: Columns = {}
        for label, share in zip(encoder.labels, shares.T, strict=True):
            columns |= {sided(label): np.log(share + FLOOR), f"{sided(label)} share": share}
        terms = batch.terms.ravel().tolist()
        columns |= dict(zip(_COSINES, encoder.cosines(batch.terms.tolist()).T, strict=True))
        pieces = np.log(encoder.count_pieces(terms)).reshape(-1, 2)
        for place, side in enumerate("XY"):
            columns[f"pieces {side}"] = pieces[:, place]
            columns[f"familiar {side}"] = batch.memo("familiarity", _familiarity)[:, place]
        return where_known(_is_readable(batch), columns)


def _hidden(batch: Batch) -> Array:
    encoder = batch.pack.encoder
    return encoder.read(batch.terms.tolist()).hidden if encoder else np.zeros((len(batch), 0))


class EncoderKernel(KernelRidge):
    """A regression over the encoder's last hidden layer, which adapts it to any labels."""

    reads, parts, origins = TermEncoding.reads, TermEncoding.parts, TermEncoding.origins

    def is_known(self, batch: Batch) -> Array:
        return _is_readable(batch) if batch.pack.encoder else np.zeros(len(batch), bool)

    def represent(self, batch: Batch) -> Array:
        return unit(batch.memo("encoder hidden", _hidden))

    def kernel(self, pairs: Array, others: Array) -> Array:
        return np.exp(KERNEL_SHARPNESS * (pairs @ others.T - 1))
