"""One contract (`base.Model`), and the language models behind it."""
