"""Readers of corpus files and Docs."""
