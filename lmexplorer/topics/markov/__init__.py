"""Models as Markov chains."""
