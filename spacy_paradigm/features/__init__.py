"""What the models see of a pair."""
