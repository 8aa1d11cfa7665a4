import hashlib
import sys
from dataclasses import replace

import pytest

from course_lib.workflow.errors import CourseError
from course_lib.workflow.site import contents, package, runtime
from course_lib.workflow.site.build import build_site

WRITES = (sys.executable, "-c", "open('it.tgz', 'w').write('whole')")
IT = runtime.Download("It 1.0", "it.tgz", hashlib.sha256(b"whole").hexdigest(), "npm", WRITES)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(runtime, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache/browser"


def test_a_file_is_fetched_once_and_again_only_if_damaged(cache):
    assert runtime.fetched(IT) == runtime.fetched(replace(IT, command=("absent",))) == b"whole"
    (cache / IT.file).write_text("who")
    assert runtime.fetched(IT) == b"whole"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sha256": "0"}, "another SHA-256"),
        ({"command": (sys.executable, "-c", "exit('no network')")}, "no network"),
    ],
)
def test_a_failure_names_its_cause_and_keeps_nothing(cache, change, cause):
    with pytest.raises(CourseError, match=f"It 1.0 could not be fetched.*{cause}"):
        runtime.fetched(replace(IT, **change))
    assert list(cache.iterdir()) == []


def test_without_npm_the_readable_site_is_built(tmp_path, monkeypatch):
    showcase, warnings = [each for each in contents.lessons() if each.number == 3], []
    monkeypatch.setattr(contents, "lessons", lambda: showcase)
    monkeypatch.setattr(contents, "guides", lambda **made: [])
    monkeypatch.setattr(package, "public_sources", dict)
    monkeypatch.setenv("PATH", str(tmp_path))
    build_site(tmp_path / "site", print, warnings.append)
    assert "`npm` is not installed" in warnings[0]
    page = (tmp_path / "site" / showcase[0].path).read_text("utf-8")
    assert "built without Python" in page
    assert "data-exercise" not in page
    assert not (tmp_path / "site/python").exists()
