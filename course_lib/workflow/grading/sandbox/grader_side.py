"""The grader's hold on one student's process. Nothing that comes back from it is trusted."""

import json
import os
import pickle
import secrets
import select
import signal
import socket
from contextlib import suppress
from pathlib import Path
from typing import Any

from course_lib.workflow.errors import CourseError
from course_lib.workflow.files import MEGABYTE
from course_lib.workflow.grading.sandbox.messages import LONGEST_REPLY, Reply, Request, Start, Stop
from course_lib.workflow.grading.sandbox.watchdog import Watchdog

_SECONDS_BETWEEN_CHECKS = 0.025
_SECONDS_TO_OBEY_AN_INTERRUPT = 1


class _Lost(Exception):
    """The process has to be killed; the argument is the Stop that says why."""


class StudentProcess:
    """It is frozen between requests, so it never runs unwatched."""

    def __init__(self, address: str, log: Path, start: Start) -> None:
        self._connection = socket.socket(socket.AF_UNIX)
        try:
            self._connection.connect(address)
            self._connection.sendall(pickle.dumps((0, start)))
            with self._connection.makefile("rb") as replies:
                greeting = json.loads(replies.readline())  # No student's code has run yet.
        except (OSError, ValueError):
            greeting = {"problem": log.read_text(errors="replace")[-2000:] or "it was ended"}
        if "problem" in greeting:
            self._connection.close()
            raise CourseError(f"The sandbox for students' code failed: {greeting['problem']}")
        self._pid: int = greeting["pid"]
        self._watchdog = Watchdog(self._pid, start)
        self._connection.settimeout(start.limits.seconds)
        self.alive = True

    def request(self, request: Request, seconds: float) -> Reply:
        try:
            self._signal(signal.SIGCONT)
            reply = self._exchange(request, seconds)
            self._signal(signal.SIGSTOP)
            if breach := self._watchdog.breach():
                raise _Lost(breach)
            # What a runaway cell has hoarded would starve the cells after it.
            ran_away = reply.stop or _error_name(reply.content) == "MemoryError"
            if ran_away and self._watchdog.is_hoarding():
                raise _Lost(reply.stop or Stop.MEMORY)
            return reply
        except _Lost as lost:
            self.kill()
            return Reply(stop=lost.args[0])

    def kill(self) -> None:
        if self.alive:
            self._signal(signal.SIGKILL)
            self._connection.close()
            self.alive = False

    def _exchange(self, request: Request, seconds: float) -> Reply:
        tag = secrets.randbits(62)  # So that a cell cannot answer later requests in advance.
        line = bytearray()
        stop = None
        try:
            self._connection.sendall(pickle.dumps((tag, request)))
            if not self._receive(line, seconds):
                stop = Stop.TIME
                self._signal(signal.SIGINT)
                if not self._receive(line, _SECONDS_TO_OBEY_AN_INTERRUPT):
                    raise _Lost(stop)
            content = json.loads(line)
        except (OSError, EOFError, ValueError, RecursionError):
            raise _Lost(stop or Stop.CRASH) from None
        if not isinstance(content, dict) or content.get("tag") != tag:
            raise _Lost(Stop.CRASH)
        return Reply(content, stop)

    def _receive(self, line: bytearray, seconds: float) -> bool:
        """Read on into `line`, and say whether it was completed in time."""
        self._watchdog.start_clock()
        while not self._watchdog.out_of(seconds):
            if select.select([self._connection], [], [], _SECONDS_BETWEEN_CHECKS)[0]:
                if not (received := self._connection.recv(MEGABYTE // 4)):
                    raise EOFError
                line += received
                if line.endswith(b"\n"):
                    return True
                if len(line) > LONGEST_REPLY:
                    raise _Lost(Stop.OUTPUT)
            if breach := self._watchdog.breach():
                raise _Lost(breach)
        return False

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._pid, number)


def _error_name(content: dict[str, Any]) -> object:
    error = content.get("error")
    return error.get("name") if isinstance(error, dict) else None
