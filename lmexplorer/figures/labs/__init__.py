"""The figures of the four applications."""
