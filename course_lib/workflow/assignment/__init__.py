"""An assignment as the instructor wrote it."""
