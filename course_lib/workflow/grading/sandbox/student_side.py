"""The life of a student's process: lock itself in, then answer the grader's requests."""

import json
import os
import pickle
import socket
import sys
import tempfile
from contextlib import suppress
from typing import Any

import psutil

from course_lib.workflow.grading.sandbox.answering import RunningNotebook, move_in
from course_lib.workflow.grading.sandbox.confinement import Readable, confine
from course_lib.workflow.grading.sandbox.messages import Limits, Start
from course_lib.workflow.grading.sandbox.shell import StudentShell
from course_lib.workflow.grading.sandbox.stand_ins import install_stand_ins

_dumps, _load = json.dumps, pickle.load  # A student who replaces these still gets a grade.


def serve_student(
    connection: socket.socket, shell: StudentShell, readable: Readable | None
) -> None:
    """`readable` is None only where the instructor has turned isolation off."""
    requests = connection.makefile("rb")
    _, start = _load(requests)
    pid = os.getpid()
    try:
        _settle_in(start)
        shell.db = type(shell.db)(start.scratch / ".ipython")  # For %cd and %store.
        if readable:
            confine(start.scratch, readable)
    except OSError as problem:
        connection.sendall(_encode({"tag": 0, "problem": str(problem)}))
        return
    notebook = RunningNotebook(shell, start)
    connection.sendall(_encode({"tag": 0, "pid": pid}))
    while True:
        tag, request = _load(requests)
        reply = notebook.answer(request)
        if os.getpid() != pid:  # A copy that the cell forked.
            return
        connection.sendall(_encode({**reply, "tag": tag}))


def _encode(reply: dict[str, Any]) -> bytes:
    return _dumps(reply).encode() + b"\n"


def _settle_in(start: Start) -> None:
    move_in(start)
    tempfile.tempdir = os.environ["HOME"] = os.environ["TMPDIR"] = str(start.scratch)
    _limit_resources(start.limits)
    install_stand_ins()


def _limit_resources(limits: Limits) -> None:
    """Make one process fail early and cleanly. The grader's watchdog bounds their total."""
    import resource

    bounds = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: limits.disk}
    if sys.platform == "linux":
        bounds[resource.RLIMIT_DATA] = psutil.Process().memory_info().data + limits.memory
    for kind, bound in bounds.items():
        with suppress(ValueError):  # It is lower already.
            resource.setrlimit(kind, (bound, bound))
