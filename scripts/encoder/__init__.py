"""Train the term encoder: its sources of pairs, its teachers, its network, and its export."""
