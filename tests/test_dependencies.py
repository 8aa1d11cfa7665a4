"""pyproject.toml against what the code imports, and against the pins in constraints.txt."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
RUN_BUT_NOT_IMPORTED = {"ipykernel"}


def names(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def imported_in(folder):
    modules = set()
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, *(path.name for path in ROOT.iterdir())}
    providers = packages_distributions()
    return {canonicalize_name(providers.get(module, [module])[0]) for module in modules}


def test_the_package_declares_just_what_it_uses():
    declared = names(PROJECT["dependencies"] + EXTRAS["cluster"])
    assert imported_in("course_lib") | RUN_BUT_NOT_IMPORTED == declared


def test_what_the_tests_import_is_declared():
    assert imported_in("tests") - names(PROJECT["dependencies"] + EXTRAS["test"]) == set()


def test_each_requirement_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text("utf-8").splitlines()
    pins = dict(line.split()[0].split("==") for line in lines if not line.startswith("#"))
    for wanted in map(Requirement, PROJECT["dependencies"] + EXTRAS["test"] + EXTRAS["dev"]):
        assert wanted.specifier.contains(pins[canonicalize_name(wanted.name)], prereleases=True)
