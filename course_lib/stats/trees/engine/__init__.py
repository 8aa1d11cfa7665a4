"""Greedy trees made fast, by growing a whole level at a time."""
