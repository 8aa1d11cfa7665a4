"""From a student's rebuilt notebooks to points and messages."""
