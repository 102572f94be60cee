"""What smoothing does to counts, and why it is needed."""
