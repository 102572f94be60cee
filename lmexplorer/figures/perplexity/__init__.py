"""Perplexity as curves, tables and coloured text."""
