"""Predictive text entry: what the typing pane and the keystroke simulator both run."""
