"""Small widgets that know nothing of language models."""
