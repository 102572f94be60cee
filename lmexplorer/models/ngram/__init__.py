"""N-gram models: one trie of counts, and a short file for each way of smoothing them."""
