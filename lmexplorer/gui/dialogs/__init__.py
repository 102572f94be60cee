"""The forms that open over the window."""
