"""Quicker ways to the answers of the plain loops. Start reading at `choice`."""
