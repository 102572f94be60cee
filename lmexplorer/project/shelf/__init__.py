"""A project's models: the actions on them, their jobs, their labels and what their cards say."""
