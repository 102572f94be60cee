"""Scoring a text: how a model reads it, the bits of each part, and whether it has seen the text."""
