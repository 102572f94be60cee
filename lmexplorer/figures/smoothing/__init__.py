"""The figures of the Smoothing tab."""
