"""Weights for sparse counts. Whatever spans pairs is fitted on training pairs alone."""

import numpy as np
from scipy.sparse import csr_array

from ..util.arrays import Array, owners


def with_values(matrix: csr_array, values: Array) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def pmi(counts: csr_array, shares: Array) -> csr_array:
    """log(P(feature | row) / P(feature)), and 0 for a count of 0.

    counts: (rows, features). shares: (features,), the P(feature) of the training pairs.
    """
    totals = counts.sum(axis=1)[owners(np.diff(counts.indptr))]
    return with_values(counts, np.log(counts.data / totals / shares[counts.indices]))


def feature_shares(counts: csr_array) -> Array:
    return counts.sum(axis=0) / max(1, counts.sum())


def reliability(counts: csr_array, strengths: Array) -> Array:
    """Espresso's reliability of each pattern: equation 1 of Schulte im Walde and Köper 2013."""
    association = pmi(counts, feature_shares(counts))
    highest = association.data.max(initial=0) or 1
    return (strengths @ association) / highest / counts.shape[0]


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1))[owners(np.diff(matrix.indptr))]
    return with_values(matrix, matrix.data / np.where(lengths > 0, lengths, 1))
