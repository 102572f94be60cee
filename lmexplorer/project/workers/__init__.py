"""The processes that run jobs, and how messages and large arrays pass to and from them."""
