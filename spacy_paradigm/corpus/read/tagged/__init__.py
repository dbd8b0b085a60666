"""Corpora that bring their own tags and lemmas, and so need no tagger."""
