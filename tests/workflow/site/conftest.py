import os

import pytest
from filelock import FileLock

from course_lib.workflow.learner import workspace
from tests.commands import run


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Built once for all processes, in a learner's workspace that holds the temporary files too."""
    shared = tmp_path_factory.getbasetemp()
    home = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "site-learner"
    front = home / "my site #1/index.html"
    with FileLock(home.with_suffix(".lock")):
        if not front.exists():
            workspace.top_up(home)
            assert front.as_uri() in run("course", "site", "my site #1", cwd=home, TMPDIR=str(home))
    return front.parent
