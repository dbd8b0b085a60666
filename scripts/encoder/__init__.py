"""Train the term encoder: its sources of pairs, its network, and its export."""
