"""A learner's workspace and progress, and checking, scoring and repairing their assignments."""
