"""Diagnosing a wrong answer that no known mistake explains. `diagnosis` puts the rules in order."""
