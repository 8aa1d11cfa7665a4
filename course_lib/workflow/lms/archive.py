"""The files in a folder or a zip, listed and checked before any is copied."""

import io
import os
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import IO

from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import DAMAGE

MAX_PATH_DEPTH = 30
MAX_PATH_BYTES = 800
_LITTER = {
    *("__macosx", ".ds_store", "thumbs.db", "desktop.ini"),
    *(".ipynb_checkpoints", ".virtual_documents", "__pycache__", ".git", ".venv"),
}


@dataclass(frozen=True)
class SizeLimit:
    files: int
    megabytes: int

    def check(self, members: list["Member"], label: str) -> None:
        if len(members) > self.files:
            raise CourseError(f"{label} holds more than the limit of {self.files:,} files.")
        # zipfile stops at a member's declared size, so a false one cannot get round this.
        if sum(member.size for member in members) > self.megabytes * 10**6:
            raise CourseError(f"{label} unpacks to more than the limit of {self.megabytes:,} MB.")


DOWNLOAD_LIMIT = SizeLimit(files=100_000, megabytes=4_000)
STUDENT_ZIP_LIMIT = SizeLimit(files=2_000, megabytes=200)


@dataclass(frozen=True)
class Member:
    """One file, wherever it is stored."""

    path: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    dated: datetime  # On the local clock, as a zip has it.

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in self.name.lower()

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def is_work(self) -> bool:
        return self.is_notebook or self.is_zip

    def at(self, *path: str) -> "Member":
        return replace(self, path=path)

    def __str__(self) -> str:
        return "/".join(self.path)


def list_files(path: Path, open_files: ExitStack) -> tuple[list[Member], list[str]]:
    """The files in a folder or zip, or the one notebook; and the links, which are not followed."""
    if path.is_dir():
        found = list(islice(_walk(path, depth=1), DOWNLOAD_LIMIT.files + 1))
        links = {file for file in found if file.is_symlink()}
        members = [_on_disk(file, path) for file in found if file.is_file() and file not in links]
        DOWNLOAD_LIMIT.check(members, str(path))
        return members, sorted(link.relative_to(path).as_posix() for link in links)
    if not path.is_file():
        raise CourseError(f"There is no file or folder {path}.")
    if path.suffix.lower() == ".ipynb":
        return [_on_disk(path, path.parent)], []
    return _list_zip(open_files.enter_context(path.open("rb")), path.name, DOWNLOAD_LIMIT), []


def open_inner_zip(member: Member, limit: SizeLimit) -> list[Member]:
    """The files of a zip inside the download, each proved readable."""
    limit.check([member], member.name)
    with member.open() as file:
        members = _list_zip(io.BytesIO(file.read()), member.name, limit)
    try:
        for inner in members:
            with inner.open() as file:
                while file.read(1 << 20):
                    pass
    except (*DAMAGE, OSError) as error:
        raise damaged(member.name, error) from None
    return members


def damaged(label: str, error: Exception) -> CourseError:
    cause = "it needs a password" if "password" in str(error) else error
    return CourseError(f"{label} is damaged or is not a zip that can be read ({cause}).")


def without_wrapper(members: list[Member]) -> list[Member]:
    """Drop the folders that enclose everything."""
    levels = zip(*(member.path[:-1] for member in members), strict=False)
    depth = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    return [member.at(*member.path[depth:]) for member in members]


def _is_litter(name: str) -> bool:
    return name.lower() in _LITTER or name.startswith("._")


def _walk(folder: Path, depth: int) -> Iterator[Path]:
    if depth > MAX_PATH_DEPTH:
        raise CourseError(f"{folder} is nested deeper than the limit of {MAX_PATH_DEPTH} folders.")
    for path in sorted(folder.iterdir()):
        if _is_litter(path.name):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, depth + 1)
        else:
            yield path


def _on_disk(file: Path, root: Path) -> Member:
    path = os.fsencode(file.relative_to(root).as_posix()).decode(errors="replace")
    status = file.stat()
    dated = datetime.fromtimestamp(status.st_mtime)
    return Member(_parts(path), status.st_size, lambda: file.open("rb"), dated)


def _parts(path: str) -> tuple[str, ...]:
    # macOS stores an accent apart from its letter.
    path = unicodedata.normalize("NFC", path)
    parts = re.sub(r"[\x00-\x1f\x7f-\x9f]", "_", path).split("/")  # Names get printed.
    return tuple(part for part in parts if part not in ("", "."))


def _list_zip(file: IO[bytes], label: str, limit: SizeLimit) -> list[Member]:
    try:
        archive = _open_zip(file)
    except (*DAMAGE, OSError) as error:
        raise damaged(label, error) from None
    members = []
    for entry in archive.infolist():
        name = entry.filename.replace("\\", "/")
        path = _parts(name)
        if ".." in path or re.match(r"/.|[A-Za-z]:/", name):
            raise CourseError(f"{label} holds a path that leaves its folder: {name!r}.")
        if not path or name.endswith("/") or any(map(_is_litter, path)):
            continue
        if len(path) > MAX_PATH_DEPTH or len(name.encode()) > MAX_PATH_BYTES:
            raise CourseError(
                f"{label} holds a path past the limit of {MAX_PATH_DEPTH} folders or "
                f"{MAX_PATH_BYTES} bytes: {name[:80]!r}."
            )
        members.append(Member(path, entry.file_size, partial(archive.open, entry), _date(entry)))
    limit.check(members, label)
    return members


def _date(entry: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*entry.date_time)
    except ValueError:  # Some programs write zeros.
        return datetime.min


def _open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    try:
        # Many programs write names in UTF-8 without setting the flag that says so.
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)
