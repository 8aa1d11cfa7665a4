"""The fork server: an interpreter that has imported the libraries and has read nobody's work.

A fork of it is ready in milliseconds, where a kernel takes seconds. It is started afresh, with a
bare environment, so its memory holds no solution, test, seed or secret for a fork to find.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from course_lib.workflow.grading.sandbox.confinement import Readable, prepare_to_confine
from course_lib.workflow.grading.sandbox.scratch import remove_folder
from course_lib.workflow.grading.sandbox.shell import StudentShell
from course_lib.workflow.grading.sandbox.student_side import serve_student

# Others may start threads when imported, which a fork would not inherit.
_SAFE_TO_PRELOAD = frozenset(
    {"PIL", "course_lib", "matplotlib", "networkx", "numpy", "pandas", "scipy", "seaborn"}
    | {"sklearn", "statsmodels", "sympy", "unittest"}
)
_LOADED_ON_USE = {
    "course_lib": ("course_lib.teaching.task", "course_lib.teaching.display.plots", "pandas"),
    "numpy": ("numpy.random", "numpy.testing"),
    "pandas": ("matplotlib.pyplot", "pandas.io.formats.html", "pandas.plotting._matplotlib"),
}
# They bind no name. Whatever loads or fills a cache on first use then does so once for the class.
_CELLS = ("print(1); 1", "1 / 0", "if True:\n    assert get_ipython().db is not None")
_DRAW = '(lambda p: (p.plot([0, 1], "o-"), p.title("$x$")))(__import__("matplotlib").pyplot);'


def serve() -> None:
    """Fork once for each connection until standard input closes, as it does if the grader dies."""
    settings = json.loads(sys.argv.pop())
    home = Path.cwd()
    students: set[int] = set()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        shell = _warm_shell(settings["modules"])
        readable = None
        if settings["isolated"]:
            private = [home, *map(Path, settings["private"])]
            readable = Readable.software(settings["modules"], private)
            prepare_to_confine()
        gc.freeze()  # Or a fork's first collection would copy every page.
        listener = socket.socket(fileno=settings["listener"])
        while sys.stdin not in (ready := select.select([sys.stdin, listener], [], [], 1)[0]):
            _bury(students)
            if ready:
                students.add(_fork(listener, shell, readable))
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in students:
            _kill_group(pid)
    remove_folder(home)
    os._exit(0)


def _warm_shell(modules: list[str]) -> StudentShell:
    shell = StudentShell.create()
    wanted = [name for name in modules if name.partition(".")[0] in _SAFE_TO_PRELOAD]
    wanted = [name for name in wanted if not name.startswith("course_lib.teaching.lessons")]
    for name in wanted:  # It grows as the loop runs.
        with suppress(Exception):  # The run of the instructor's solution will report it.
            importlib.import_module(name)
        wanted += [more for more in _LOADED_ON_USE.get(name, ()) if more not in wanted]
    for cell in _CELLS:
        shell.execute(cell)
    if "matplotlib.pyplot" in sys.modules:
        shell.execute(_DRAW)
        shell.draw_figures_once()
        shell.execute(_DRAW)
    return shell


def _fork(listener: socket.socket, shell: StudentShell, readable: Readable | None) -> int:
    connection, _ = listener.accept()
    with connection:
        return os.fork() or _become_student(listener, connection, shell, readable)


def _become_student(
    listener: socket.socket,
    connection: socket.socket,
    shell: StudentShell,
    readable: Readable | None,
) -> NoReturn:
    try:
        listener.close()
        os.setpgid(0, 0)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        serve_student(connection, shell, readable)
    finally:
        os._exit(0)


def _bury(students: set[int]) -> None:
    for pid in [pid for pid in students if os.waitpid(pid, os.WNOHANG)[0]]:
        students.remove(pid)
        _kill_group(pid)


def _kill_group(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
