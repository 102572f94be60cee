"""From Latin letters to any script, learned from pairs of words."""
