"""Measuring all of one student's processes against the limits."""

import os
import time
from contextlib import suppress
from pathlib import Path

import psutil

from course_lib.workflow.grading.sandbox.messages import Start, Stop
from course_lib.workflow.grading.sandbox.scratch import folder_usage

_SECONDS_BETWEEN_DISK_CHECKS = 0.2
_LONGEST_STRETCH = 10  # Times the limit, however busy the machine is.


class Watchdog:
    """The processes cannot leave their group: the system-call filter forbids it."""

    def __init__(self, group: int, start: Start) -> None:
        self._group, self._scratch, self._limits = group, start.scratch, start.limits
        self._leader = psutil.Process(group)
        self._memory_at_start = self._leader.memory_info()
        self._disk_at_start = folder_usage(start.scratch, 2**31)
        self._disk_checked = time.monotonic()
        self.start_clock()

    def start_clock(self) -> None:
        self._started, self._waited = time.monotonic(), self._seconds_waiting_for_a_core()

    def out_of(self, seconds: float) -> bool:
        """Time spent waiting for a core is not the student's, so a busy machine costs no points."""
        elapsed = time.monotonic() - self._started
        if elapsed < seconds:
            return False
        waiting = self._seconds_waiting_for_a_core() - self._waited
        return elapsed - waiting >= seconds or elapsed >= _LONGEST_STRETCH * seconds

    def is_hoarding(self) -> bool:
        """Whether much of the allowance of memory is taken, touched or not."""
        with suppress(psutil.Error):
            taken = self._leader.memory_info().vms - self._memory_at_start.vms
            return bool(taken > self._limits.memory / 4)
        return False

    def breach(self) -> Stop | None:
        processes = self._processes()
        threads = memory = 0
        for process in processes:
            with suppress(psutil.Error):
                threads += process.num_threads()
                memory += process.memory_info().rss
        if threads > self._limits.threads:
            return Stop.PROCESSES
        allowed = self._memory_at_start.rss + self._limits.memory
        if memory > allowed and sum(map(_own_share_of_memory, processes)) > allowed:
            return Stop.MEMORY
        if time.monotonic() - self._disk_checked > _SECONDS_BETWEEN_DISK_CHECKS:
            return self._disk_breach(processes)
        return None

    def _disk_breach(self, processes: list[psutil.Process]) -> Stop | None:
        size_at_start, files_at_start = self._disk_at_start
        most_files = files_at_start + self._limits.files
        size, files = folder_usage(self._scratch, most_files)
        size += sum(_bytes_in_deleted_files(process.pid) for process in processes)
        self._disk_checked = time.monotonic()
        return (
            Stop.DISK if size - size_at_start >= self._limits.disk or files > most_files else None
        )

    def _processes(self) -> list[psutil.Process]:
        found = []
        for pid in psutil.pids():
            try:
                if os.getpgid(pid) == self._group:
                    found.append(self._leader if pid == self._group else psutil.Process(pid))
            except (OSError, psutil.Error):
                continue
        return found

    def _seconds_waiting_for_a_core(self) -> float:
        try:
            return int(Path(f"/proc/{self._group}/schedstat").read_bytes().split()[1]) / 1e9
        except OSError:
            return 0.0


def _own_share_of_memory(process: psutil.Process) -> int:
    """Slow to measure, but it does not count twice what forks have in common."""
    with suppress(psutil.Error, AttributeError):
        return int(process.memory_full_info().pss)
    with suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _bytes_in_deleted_files(pid: int) -> int:
    size = 0
    with suppress(OSError):
        for descriptor in Path(f"/proc/{pid}/fd").iterdir():
            status = descriptor.stat()
            size += status.st_size if status.st_nlink == 0 else 0
    return size
