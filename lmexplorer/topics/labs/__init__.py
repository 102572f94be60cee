"""Small exercises and applications, each with data of its own."""
