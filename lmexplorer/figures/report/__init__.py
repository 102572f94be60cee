"""Reports: what they hold, and the files that they are written as."""
