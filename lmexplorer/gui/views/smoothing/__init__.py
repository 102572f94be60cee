"""The Smoothing tab."""
