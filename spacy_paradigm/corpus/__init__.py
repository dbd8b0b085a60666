"""From text to the index, and from the index to the evidence of a pair."""
