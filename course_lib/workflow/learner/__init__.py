"""A learner's workspace, progress and checks before handing in."""
