"""Spelling Latin letters in another script."""
