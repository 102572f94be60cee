"""Files to documents, sentences and token ids; vocabulary; splits; concordance."""
