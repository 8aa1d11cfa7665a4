"""Least squares made fast, and accurate on badly scaled columns."""
