"""Train the network that reads what a sentence states."""
