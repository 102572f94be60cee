"""The Python API, a file for each job. `public.py` lists its names, and the commands call it."""
