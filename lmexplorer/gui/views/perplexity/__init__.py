"""The Perplexity tab."""
