import os

import pytest
from filelock import FileLock

from course_lib.workflow.learner import workspace
from tests.browser import chromium
from tests.commands import run
from tests.workflow.site.built import ADDRESS, DESKTOP


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Built once for all xdist's workers, in a learner's workspace that holds temporary files."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    home, name = shared / "site-learner", "my site #1"
    with FileLock(shared / "site.lock"):
        if not (home / name).exists():
            workspace.top_up(home)
            printed = run("course", "site", name, "--url", ADDRESS, cwd=home, TMPDIR=str(home))
            assert (home / name / "index.html").as_uri() in printed
    return home / name


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched.new_context(offline=True)


@pytest.fixture
def visit(site, browser):
    """Opens a page. The test fails on any outside request, failed request or script error."""
    tab, faults = browser.new_page(), []
    inside = site.as_uri() + "/"
    tab.on("request", lambda sent: sent.url.startswith(inside) or faults.append(sent.url))
    tab.on("requestfailed", lambda sent: "ABORTED" in sent.failure or faults.append(sent.url))
    tab.on("pageerror", faults.append)
    tab.on("console", lambda line: line.type == "error" and faults.append(line.text))

    def open_page(path, viewport=DESKTOP):
        tab.set_viewport_size(viewport)
        tab.goto(inside + path)
        return tab

    yield open_page
    tab.close()
    assert faults == []
