"""bootstrap.py and the container's recipe, as far as they go without installing anything."""

import runpy
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def bootstrap():
    return runpy.run_path(str(ROOT / "bootstrap.py"))


@pytest.mark.parametrize(
    ("version", "platform", "needed"),
    [
        ((3, 10), "linux-x86_64", "3.11 to 3.15, and this is 3.10"),
        ((3, 16), "macosx-14.0-arm64", "3.11 to 3.15, and this is 3.16"),
        ((3, 11), "win-arm64", "3.12 to 3.14"),
        ((3, 13), "win32", "64-bit"),
    ],
)
def test_a_python_without_wheels_is_told_what_is_needed(bootstrap, version, platform, needed):
    assert needed in bootstrap["unsupported"](version, platform)
    assert bootstrap["unsupported"]((3, 12), "win-arm64") == ""


def test_uv_is_given_the_mirror_that_pip_would_use(bootstrap, tmp_path, monkeypatch):
    settings = "[global]\nindex-url = https://old.example/simple\nproxy = http://campus.example:80"
    (tmp_path / "pip.conf").write_text(settings)
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_INDEX_URL", "https://mirror.example/simple?a=b")
    bootstrap["PIP"][0] = sys.executable
    given = bootstrap["pip_settings"]()
    assert given["UV_DEFAULT_INDEX"] == "https://mirror.example/simple?a=b"
    assert given["ALL_PROXY"] == "http://campus.example:80"


def test_the_container_is_given_all_that_the_wheel_is_built_from():
    listed = (ROOT / ".devcontainer/Dockerfile.dockerignore").read_text("utf-8").splitlines()
    given = tuple(line[1:] for line in listed if line.startswith("!"))
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    needed = [settings["project"]["readme"], *settings["project"]["license-files"]]
    needed += settings["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]
    assert [path for path in needed if not path.startswith(given)] == []
