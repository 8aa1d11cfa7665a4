"""The system calls that a student's process may make. Any other fails.

Landlock guards the contents of files. This seccomp filter guards what Landlock leaves open, at
least on older kernels: sockets, signals, and the permissions and length of files.
"""

import ctypes
import errno
import os
import socket
import tempfile
from functools import cache

_ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    pipe pipe2 sendfile copy_file_range flock fsync fdatasync ftruncate fadvise64 creat
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mincore membarrier
    fork vfork execve exit exit_group wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    futex sched_yield sched_getaffinity sched_getparam sched_getscheduler getpriority getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer kill tgkill
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd2 sendto recvfrom shutdown getsockname getpeername getsockopt
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    getpid getppid gettid getpgrp getpgid getsid
    getuid geteuid getgid getegid getresuid getresgid getgroups
    getrlimit getrusage getrandom sysinfo uname
"""
# These report success and do nothing, so that shutil.copy and its like still work.
_IGNORED = "chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat setpriority"
_UNSUPPORTED = "listxattr llistxattr flistxattr getxattr lgetxattr fgetxattr"
_FORBIDDEN = "socket connect bind listen setsid setpgid truncate ptrace link linkat"

_FCNTL_COMMANDS = (*range(8), 36, 37, 38, 1030)  # Descriptor flags, locks, F_DUPFD_CLOEXEC.
_IOCTL_COMMANDS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)  # Is it a terminal; flags.
_PRCTL_COMMANDS = (15, 16)  # Set and get a thread's name.
_CLONE_PARENT_OR_NAMESPACES = 0x7E028000
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def restrict_system_calls() -> None:
    """Bind this process, and every process that it starts, for good."""
    import pyseccomp as seccomp

    only_itself = seccomp.SyscallFilter(seccomp.ALLOW)
    for call in ("kill", "tgkill"):
        another = seccomp.Arg(0, seccomp.NE, os.getpid())
        only_itself.add_rule(seccomp.ERRNO(errno.EPERM), call, another)
    only_itself.load()

    instructions = compiled_filter()
    program = _Program(len(instructions) // 8, instructions)
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), ctypes.byref(program)):
        raise OSError(ctypes.get_errno(), "the kernel refused the seccomp filter")


@cache
def compiled_filter() -> bytes:
    import pyseccomp as seccomp

    # ENOSYS makes the C library fall back from a new call to an older one that is listed.
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    for action, calls in (
        (seccomp.ALLOW, _ALLOWED),
        (seccomp.ERRNO(0), _IGNORED),
        (seccomp.ERRNO(errno.ENOTSUP), _UNSUPPORTED),
        (seccomp.ERRNO(errno.EPERM), _FORBIDDEN),
    ):
        for call in calls.split():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, call) != -1:  # Known to libseccomp.
                rules.add_rule(action, call)

    # Setting a date is ignored too, except as Path.touch does it: that must go on to make a file.
    rules.add_rule(seccomp.ERRNO(0), "utimensat", seccomp.Arg(1, seccomp.EQ, 0))
    rules.add_rule(seccomp.ERRNO(0), "utimensat", seccomp.Arg(2, seccomp.NE, 0))

    def allow(call: str, argument: int, value: int, mask: int = 2**32 - 1) -> None:
        rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
        allow(call, flags, 0, mask=os.O_TRUNC)
        allow(call, flags, os.O_WRONLY, mask=os.O_ACCMODE)
        allow(call, flags, os.O_RDWR, mask=os.O_ACCMODE)
    for command in _FCNTL_COMMANDS:
        allow("fcntl", 1, command)
    for command in _IOCTL_COMMANDS:
        allow("ioctl", 1, command)
    for command in _PRCTL_COMMANDS:
        allow("prctl", 0, command)
    allow("clone", 0, 0, mask=_CLONE_PARENT_OR_NAMESPACES)
    allow("prlimit64", 0, 0)  # Its own limits, which it can only lower.
    allow("socketpair", 1, socket.SOCK_STREAM, mask=0xF)  # For asyncio; it can reach nothing.

    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
