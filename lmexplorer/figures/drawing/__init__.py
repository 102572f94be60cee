"""Where everything in a figure goes, worked out once for both the screen and files."""
