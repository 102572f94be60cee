"""Measurements of models and corpora, as plain data."""
