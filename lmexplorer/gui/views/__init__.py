"""The tabs of the window, and the pages in them."""
