"""Finding where sentences end, in whole documents and in typed text, apart from what a token is."""
