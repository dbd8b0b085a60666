"""The stored corpus: segments, and the manifest that lists them."""

from .view import Index

__all__ = ["Index"]
