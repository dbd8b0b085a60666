"""All that we know of a language: its pack of data files, and its rules."""
