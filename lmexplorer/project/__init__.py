"""What the user has open, saving and loading it, and jobs in worker processes."""
