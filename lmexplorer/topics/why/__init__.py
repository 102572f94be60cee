"""The working behind a probability."""
