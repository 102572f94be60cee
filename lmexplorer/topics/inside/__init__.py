"""The weights, embeddings and members inside a model."""
