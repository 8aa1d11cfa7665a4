"""Stand-ins for harmless things that Jupyter has and the sandbox denies. They grant no access."""

import ctypes
import getpass
import mmap
import multiprocessing.heap
import multiprocessing.pool
import multiprocessing.synchronize
import os
from importlib import import_module
from typing import Any

_SEMAPHORE_BYTES = 64  # At least the size of a sem_t.
_multiprocessing: Any = import_module("_multiprocessing")
_SemLock = _multiprocessing.SemLock
_semaphores: list[mmap.mmap] = []  # Forks may use one for as long as they live.


def install_stand_ins() -> None:
    import pwd

    user = os.environ["USER"] = os.environ["LOGNAME"] = "student"
    account = (user, "x", os.getuid(), os.getgid(), "", os.environ["HOME"], "/bin/sh")
    os.getlogin, pwd.getpwuid = getpass.getuser, lambda _: pwd.struct_passwd(account)
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    _multiprocessing.SemLock = _unnamed_semaphore
    multiprocessing.pool.Pool.terminate = _let_workers_finish  # type: ignore[method-assign]


def _unnamed_semaphore(kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
    """A named one lives in /dev/shm, which every student would share."""
    _semaphores.append(memory := mmap.mmap(-1, _SEMAPHORE_BYTES))
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
    ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), True, value)
    return _SemLock._rebuild(address, kind, most, None)


def _let_workers_finish(self: multiprocessing.pool.Pool) -> None:
    """They cannot be sent a signal."""
    self.close()
    self.join()
