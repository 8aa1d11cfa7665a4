"""The site's side of live exercises: which can be live, and the files that a browser needs."""

import hashlib
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import course_lib
from course_lib.teaching.exercise import Exercise
from course_lib.teaching.page import ABSENT
from course_lib.workflow.site import runtime

# A page needs none of this, and the assignments' folder holds their solutions.
_NOT_FOR_PAGES = re.compile(
    r"__pycache__|\.ipynb_checkpoints"
    r"|^course_lib/(cli|workflow|materials|data/variants|teaching/assignments)/"
)
_NOT_FOR_RUNNING = re.compile(r"/(tests|f2py|_pyinstaller)/|\.(pyi|pxd|h|a)$")
_NOTICE = f"""The checks on this site run on:

{runtime.PYODIDE.title}, under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).
Its source is at https://github.com/pyodide/pyodide. It holds CPython, under the PSF License
(https://docs.python.org/3/license.html).

{runtime.NUMPY.title}, without its tests and its files for compilers. Its licences are in its zip.
"""


@dataclass(frozen=True)
class Python:
    files: dict[str, bytes]  # by path within the site
    plan: dict[str, Any]  # what `static/worker.js` loads


def python_for_pages() -> Python:
    """Raises a CourseError that says what is missing, if the runtime cannot be had."""
    folder = f"python/{runtime.PYODIDE.file.removesuffix('.tgz')}/"
    pyodide = runtime.pyodide_files()
    info = json.loads(pyodide.pop(runtime.LOCK))["info"]
    files = {folder + name: content for name, content in pyodide.items()}
    archives = dict([archive("numpy", _numpy()), archive("course", _library())])
    files |= archives
    # The scripts are imported, and only what is fetched can be counted on its way.
    size = sum(len(content) for path, content in files.items() if not path.endswith(".js"))
    plan = {"folder": folder, "info": info, "archives": list(archives), "size": size}
    return Python(files | {"python/licences.txt": _NOTICE.encode()}, plan)


def archive(name: str, members: Mapping[str, bytes]) -> tuple[str, bytes]:
    """A zip and its path, which changes with its content so that no browser keeps an old one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for path in sorted(members):
            file.writestr(zipfile.ZipInfo(path), members[path], zipfile.ZIP_DEFLATED)
    content = packed.getvalue()
    return f"python/{name}-{hashlib.sha256(content).hexdigest()[:12]}.zip", content


def library_needed(exercise: Exercise) -> str:
    """The library that judging the exercise needs and a page lacks, if there is one."""
    implementations = [exercise.reference, *(each.implementation for each in exercise.mistakes)]
    try:
        with _as_on_a_page():
            for implementation in implementations:
                exercise.trial().trusted_result_of(implementation)
    except ModuleNotFoundError as error:
        return ABSENT[str(error.name).partition(".")[0]]
    return ""


@contextmanager
def _as_on_a_page() -> Iterator[None]:
    """Importing a module that is listed as None fails."""
    hidden = {name: each for name, each in sys.modules.items() if name.partition(".")[0] in ABSENT}
    blocked: dict[str, Any] = dict.fromkeys([*ABSENT, *hidden])
    sys.modules.update(blocked)
    try:
        yield
    finally:
        for name in blocked:
            del sys.modules[name]
        sys.modules.update(hidden)


def _numpy() -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(runtime.fetched(runtime.NUMPY))) as wheel:
        names = [name for name in wheel.namelist() if not _NOT_FOR_RUNNING.search(name)]
        return {name: wheel.read(name) for name in names}


def _library() -> dict[str, bytes]:
    package = Path(course_lib.__file__).parent
    files = {file.relative_to(package.parent).as_posix(): file for file in package.rglob("*")}
    return {
        path: file.read_bytes()
        for path, file in files.items()
        if file.is_file() and not _NOT_FOR_PAGES.search(path)
    }
