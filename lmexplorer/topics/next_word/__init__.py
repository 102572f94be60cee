"""What models expect next, and text sampled from them."""
