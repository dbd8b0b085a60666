"""Pairs, predictions and their files."""
