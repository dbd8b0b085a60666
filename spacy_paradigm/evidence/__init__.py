"""What the corpus says about a batch of pairs."""
