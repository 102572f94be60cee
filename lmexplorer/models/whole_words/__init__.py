"""The probabilities of whole words under a model whose tokens are pieces of words."""
