"""Explain pairs, find related words, and draft and export a thesaurus."""
