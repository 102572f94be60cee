"""Scoring texts, comparing models and sweeping settings."""
