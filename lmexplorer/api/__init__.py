"""The Python API, a file for each job. `lmexplorer/__init__.py` lists its names, and the commands call it."""
