"""A student's scratch folder, which the grader fills and removes but never reads."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path


def fill_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    folder.mkdir()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
        (folder / name).chmod(0o700)  # Any of them may be a script.


def remove_folder(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        # Students' code can make folders that are unreadable, or nested beyond Python's depth.
        if folder.exists() and os.name == "posix":
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
            subprocess.run(["rm", "-rf", folder], capture_output=True)


def folder_usage(folder: Path, most_files: int) -> tuple[int, int]:
    """Its bytes and its number of entries. A folder that cannot be read counts as too many."""
    size = count = 0
    unvisited = [str(folder)]
    while unvisited and count <= most_files:
        try:
            for entry in list(os.scandir(unvisited.pop())):
                count += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entry.is_dir(follow_symlinks=False):
                    unvisited.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return size, most_files + 1
    return size, count
