"""The dialogs that export a figure and gather a report."""
