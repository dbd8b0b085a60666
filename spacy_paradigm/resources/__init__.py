"""The vectors and lexicons that ship with the package."""
