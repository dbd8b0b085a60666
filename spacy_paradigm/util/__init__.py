"""Arrays, the file container, and writes that are whole or absent."""
