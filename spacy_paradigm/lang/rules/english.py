"""The rules of English."""

from .base import Rules


class English(Rules):
    open_words = ("and", "or", "the")
