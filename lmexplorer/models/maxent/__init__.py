"""Maximum entropy: three trainers over one objective, a classifier and a language model."""
