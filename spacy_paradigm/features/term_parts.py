"""How the heads of two phrases or compounds are related, and how their modifiers are.

A blockage is an obstruction, so an intestinal blockage is likely an intestinal obstruction.
"""

import numpy as np

from ..corpus.index import Index
from ..evidence.batch import Batch
from ..lang.pack import Pack
from ..pairs.pair import LABELS, Pair
from ..terms.heads import modifier_and_head
from .glossary import GlossaryStatements
from .group import WORD_VECTORS, Columns, MirroredGroup, sided, where_known
from .lexicon import DIRECT_PATHS, LexiconPaths
from .term_network import TermNetwork

_GROUPS = GlossaryStatements(), LexiconPaths(), TermNetwork()


def _relate(batch: Batch) -> Columns:
    """What each group that knows single words says about each label."""
    glossary, lexicon, network = (group.extract(batch) for group in _GROUPS)
    columns = {f"listed {name}": glossary[name] for name in map(sided, LABELS)}
    for label, paths in DIRECT_PATHS.items():
        columns[f"path {sided(label)}"] = np.max([lexicon[path] for path in paths], axis=0)
    return columns | {f"network {name}": values for name, values in network.items()}


class TermParts(MirroredGroup):
    reads, parts = "vectors", (*WORD_VECTORS, "term_network", "glossary")

    def origins(self, pack: Pack) -> frozenset[str]:
        return frozenset().union(*(group.origins(pack) for group in _GROUPS))

    def extract(self, batch: Batch) -> Columns:
        pack = batch.pack
        split = {term: modifier_and_head(term, pack) for term in set(batch.terms.ravel())}
        # (pairs, sides, modifier and head)
        parts = np.array([(split[x], split[y]) for x, y in batch.terms], object)
        is_complex = parts[:, :, 0] != ""
        wanted = {"modifiers": is_complex.all(axis=1), "heads": is_complex.any(axis=1)}
        columns: Columns = {f"modified {side}": is_complex[:, n] for n, side in enumerate("XY")}
        known = np.zeros(len(batch), bool)
        for place, (kind, asked) in enumerate(wanted.items()):
            words = parts[:, :, place]
            same = np.array([x.lower() == y.lower() for x, y in words]) & asked
            rows = np.flatnonzero(asked & ~same)
            columns[f"same {kind}"] = same
            if not len(rows):
                continue
            related = Batch([Pair(*row) for row in words[rows]], Index(pack.lang), pack)
            for name, values in _relate(related).items():
                columns[f"{kind}, {name}"] = np.full(len(batch), np.nan)
                columns[f"{kind}, {name}"][rows] = values
            known[rows] |= related.has_vectors
        return where_known(known, columns)
