"""Build the data that ships in the wheel."""
