"""Predictive typing, and the keystrokes that it saves."""
