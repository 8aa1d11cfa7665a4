"""The installed course, packed again as a wheel, whether it came from one or from a checkout."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

import course_lib
from course_lib.teaching.assignments import assignment_names
from course_lib.workflow import materials
from course_lib.workflow.course.editions import public_edition
from course_lib.workflow.notebook.files import notebook_bytes, read_notebook

_PROJECT = "will_it_predict"
_STEM = f"{_PROJECT}-{metadata.version(_PROJECT)}"
WHEEL = f"{_STEM}-py3-none-any.whl"
_ABOUT = "Wheel-Version: 1.0\nGenerator: course site\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def public_sources() -> dict[str, bytes]:
    """By name. Made afresh, because an instructor may have put their own tasks in the files."""
    shipped = {path.stem: path for path in materials.assignment_notebooks()}
    return {
        name: notebook_bytes(public_edition(name, read_notebook(shipped[name])))
        for name in assignment_names()
        if name in shipped
    }


def wheel(sources: Mapping[str, bytes]) -> bytes:
    members = _library() | _materials(sources) | _description()
    record = f"{_STEM}.dist-info/RECORD"
    lines = [f"{name},sha256={_digest(each)},{len(each)}\n" for name, each in members.items()]
    members[record] = "".join([*sorted(lines), f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as file:
        for name in sorted(members):
            file.writestr(zipfile.ZipInfo(name), members[name], zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _library() -> dict[str, bytes]:
    package = Path(course_lib.__file__).parent
    files = [file for file in package.rglob("*") if not file.is_relative_to(package / "materials")]
    return _by_name(files, package, "course_lib")


def _materials(sources: Mapping[str, bytes]) -> dict[str, bytes]:
    """By kind and not by folder, so that a table or a submission left among them stays private."""
    files = [
        *materials.lesson_notebooks(),
        *materials.EARLIER_SOURCES.rglob("*.ipynb"),
        *materials.DOCS.rglob("*.md"),
        *materials.pictures_in_docs(),
    ]
    return _by_name(files, materials.ROOT, "course_lib/materials") | {
        f"course_lib/materials/assignments/source/{name}/{name}.ipynb": source
        for name, source in sources.items()
    }


def _by_name(files: list[Path], root: Path, folder: str) -> dict[str, bytes]:
    names = {file: f"{folder}/{file.relative_to(root).as_posix()}" for file in files}
    return {
        name: file.read_bytes()
        for file, name in names.items()
        if file.is_file() and "/." not in name and "/__pycache__/" not in name
    }


def _description() -> dict[str, bytes]:
    installed = metadata.distribution(_PROJECT)
    names = ("METADATA", "entry_points.txt", "licenses/LICENSE")
    texts = {name: installed.read_text(name) or "" for name in names} | {"WHEEL": _ABOUT}
    return {f"{_STEM}.dist-info/{name}": text.encode() for name, text in texts.items()}


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
