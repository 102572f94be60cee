"""Results as plain descriptions of figures and tables, and their export to files."""
