"""Lessons: reading their files, working out their numbers, and stepping through one."""
