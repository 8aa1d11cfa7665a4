"""An instructor's course folder, and who is in the class."""
