"""A real Chromium for the tests that need one."""

import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@contextmanager
def chromium():
    found = filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser")))
    if not (path := os.environ.get("CHROMIUM") or next(found, None)):
        reason = "Put Chromium on PATH, or name it in the variable CHROMIUM."
        pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def serious_findings(tab):
    tab.add_script_tag(content=Axe().axe_script)
    # Preloading would make requests of axe's own, which a page opened from a file may not.
    findings = tab.evaluate(
        "axe.run({preload: false, resultTypes: ['violations']}).then(all => all.violations)"
    )
    return [
        (finding["id"], [node["html"] for node in finding["nodes"][:3]])
        for finding in findings
        if finding["impact"] in ("serious", "critical")
    ]
