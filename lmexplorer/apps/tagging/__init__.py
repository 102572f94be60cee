"""Tagging parts of speech or entities."""
