"""Running a learner's own notebook for the grader, in an ordinary second Python.

The code is theirs, so nothing confines it. The process keeps its own time and ends itself, since
Windows offers no signal to interrupt it with.
"""

import _thread
import faulthandler
import importlib
import json
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from course_lib.workflow.errors import CourseError
from course_lib.workflow.grading.sandbox.answering import RunningNotebook, move_in
from course_lib.workflow.grading.sandbox.messages import Reply, Request, Start, Stop
from course_lib.workflow.grading.sandbox.shell import StudentShell
from course_lib.workflow.learner import unattended

_SECONDS_BETWEEN_CHECKS = 0.05
_SECONDS_TO_OBEY_AN_INTERRUPT = 1
_OUT_OF_MEMORY = 77  # An exit status.
_SERVE = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"
# Loading them is not the learner's time, here or in grading.
_LOADED_FIRST = ("course_lib.teaching.task", "matplotlib.pyplot", "pandas")
_AS_IN_GRADING = {
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    unattended.VARIABLE: "autograde",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
}


@dataclass(frozen=True)
class OwnPython:
    home: Path

    def launch(self, start: Start) -> "OwnProcess":
        return OwnProcess(start)


class OwnProcess:
    def __init__(self, start: Start) -> None:
        log = start.scratch / "log"
        with log.open("wb") as errors:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _SERVE, *map(os.path.abspath, filter(None, sys.path))],
                env=os.environ | _AS_IN_GRADING,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            )
        self.alive = True
        if not self._exchange(start):
            self.kill()
            cause = log.read_text(errors="replace")[-2000:]
            raise CourseError(f"Python could not be started to run the notebook: {cause}")

    def request(self, request: Request, seconds: float) -> Reply:
        started = time.monotonic()
        if line := self._exchange((request, seconds)):
            content = json.loads(line)
            return Reply(content, Stop.TIME if content.pop("interrupted") else None)
        ran_out = time.monotonic() - started >= seconds
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_OBEY_AN_INTERRUPT)
        self.kill()
        if self._process.returncode == _OUT_OF_MEMORY:
            return Reply(stop=Stop.MEMORY)
        return Reply(stop=Stop.TIME if ran_out else Stop.CRASH)

    def kill(self) -> None:
        self.alive = False
        with suppress(OSError), self._process:  # Which closes the pipes, and waits.
            self._process.kill()

    def _exchange(self, message: object) -> bytes:
        """The reply, or nothing if the process has ended."""
        assert self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(pickle.dumps(message))
            self._process.stdin.flush()
            line: bytes = self._process.stdout.readline()
        except OSError:
            return b""
        return line if line.endswith(b"\n") else b""


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    start: Start = pickle.load(requests)
    shell = StudentShell.create()
    for module in _LOADED_FIRST:
        importlib.import_module(module)
    move_in(start)
    notebook = RunningNotebook(shell, start)
    most_memory = psutil.Process().memory_info().rss + start.limits.memory
    reply: dict[str, object] = {}
    pid = os.getpid()
    while os.getpid() == pid:  # Or this is a copy that a cell forked.
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
        request, seconds = pickle.load(requests)
        with _watched(seconds, most_memory) as interrupted:
            reply = notebook.answer(request)
        reply["interrupted"] = interrupted.is_set()


@contextmanager
def _watched(seconds: float, most_memory: int) -> Iterator[threading.Event]:
    done, interrupted = threading.Event(), threading.Event()
    deadline, process = time.monotonic() + seconds, psutil.Process()

    def watch() -> None:
        while not done.wait(_SECONDS_BETWEEN_CHECKS):
            if process.memory_info().rss > most_memory:
                os._exit(_OUT_OF_MEMORY)
            if time.monotonic() > deadline and not interrupted.is_set():
                interrupted.set()
                _thread.interrupt_main()

    # This timer needs no turn from the interpreter, so it also ends a loop inside compiled code.
    faulthandler.dump_traceback_later(seconds + _SECONDS_TO_OBEY_AN_INTERRUPT, file=2, exit=True)
    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield interrupted
    finally:
        done.set()
        watcher.join()
        faulthandler.cancel_dump_traceback_later()
