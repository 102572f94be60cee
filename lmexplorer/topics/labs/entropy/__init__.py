"""Entropy, cross-entropy and codes of small distributions."""
