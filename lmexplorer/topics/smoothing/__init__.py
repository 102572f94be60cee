"""What smoothing does to counts."""
