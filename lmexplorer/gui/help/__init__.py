"""The search box, F1 and the manual in the window."""
