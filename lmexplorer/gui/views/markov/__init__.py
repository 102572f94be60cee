"""The Markov chain tab."""
