"""Classifiers over pairs. They know nothing of Docs or files."""
