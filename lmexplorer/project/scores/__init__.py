"""The texts that a project's models are scored on, and the scores so far."""
