"""Pair files, as people save them."""

from .pairfiles import read_pairs, read_records, read_terms, write_table

__all__ = ["read_pairs", "read_records", "read_terms", "write_table"]
