"""Language models put to work: typing, rescoring, transliteration, tagging, classification."""
