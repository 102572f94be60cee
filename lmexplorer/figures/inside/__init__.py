"""Figures of what maximum-entropy models, neural models and mixtures hold."""
