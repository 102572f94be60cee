"""The functions of `lmexplorer.plot`, a file for each topic."""
