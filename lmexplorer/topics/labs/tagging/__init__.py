"""Tagging parts of speech and entities."""
