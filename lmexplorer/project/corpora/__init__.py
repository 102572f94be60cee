"""A project's corpora: opening one, and the actions on the list of them."""
