"""Writing a project and reading it back, and the copy that is kept in case of a crash."""
