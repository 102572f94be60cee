"""One transformer in NumPy, for the model that is trained here and for pretrained ones. See `network.py`."""
