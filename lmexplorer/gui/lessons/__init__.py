"""Giving a lesson, asking its questions, and recording one."""
