"""An assignment's notebook as a file, understood without loading nbgrader."""
