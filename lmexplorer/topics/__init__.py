"""What each part of the window computes, and its figures. A topic's pages are in `gui/views/<topic>/`."""
