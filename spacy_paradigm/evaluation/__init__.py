"""Splits, metrics, significance tests and the report."""
