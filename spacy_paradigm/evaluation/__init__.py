"""Splits, metrics, runs, and the patterns that tell each label."""
