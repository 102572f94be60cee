"""Neural language models in NumPy. They share their layers, softmax, optimiser and training loop."""
