"""Train the term encoder. `network`, `batches`, `examples` and `training` need no spaCy."""
