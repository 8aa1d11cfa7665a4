"""Where grades are kept, and the one way to read them."""
