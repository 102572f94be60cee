"""Mixtures of models, and the caches that they can hold."""
