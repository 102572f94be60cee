"""How well models predict a text: scores, their uncertainty, and sweeps."""
