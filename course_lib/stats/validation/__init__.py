"""Estimating prediction error, and choosing and comparing models by it."""
