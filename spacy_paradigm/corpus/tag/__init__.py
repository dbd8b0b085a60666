"""Taggers, which turn paragraphs into `Tokens`."""
