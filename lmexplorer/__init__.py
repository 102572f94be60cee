"""Explore language models."""
