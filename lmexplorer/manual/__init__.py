"""The manual in docs/, read as data: for F1, the search box, tooltips and `lmexplorer help`."""
