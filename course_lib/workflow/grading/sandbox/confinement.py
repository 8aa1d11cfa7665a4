"""Which files a student's process may read, and locking it in with Landlock and seccomp."""

import ctypes
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import course_lib
from course_lib.workflow import materials
from course_lib.workflow.grading.sandbox.system_calls import compiled_filter, restrict_system_calls

# Parts of a prefix, never all of it: nbgrader's default exchange is under /usr/local/share.
_SOFTWARE = """
    bin lib lib32 lib64 libexec pyvenv.cfg share/fonts share/locale share/proj share/zoneinfo
"""
_SYSTEM_FILES = """
    /dev/random /dev/urandom /dev/zero /etc/fonts /etc/ld.so.cache /etc/localtime /etc/mime.types
    /etc/os-release /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_period_us /sys/fs/cgroup/cpu/cpu.cfs_quota_us
"""
_SOLUTIONS_IN_THE_PACKAGE = ("materials", "teaching/assignments", "teaching/lessons")
_PR_SET_PDEATHSIG, _SIGKILL = 1, 9
_CAPABILITY_VERSION_3, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2


def why_unavailable() -> str | None:
    """What keeps this machine from isolating students' code, if anything does."""
    if sys.platform != "linux":
        return "this is not Linux"
    from landlock import landlock_abi_version

    ctypes.set_errno(0)  # The library takes any errno that it finds for its own.
    try:
        landlock_abi_version()
    except (OSError, ValueError):
        return "the kernel has no Landlock (Linux 5.13 or later), or a container blocks it"
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "libseccomp is not installed (the package libseccomp2 on Debian and Ubuntu)"
    return None


@dataclass(frozen=True)
class Readable:
    """Landlock can only allow, so a folder that holds something private is allowed in parts."""

    trees: tuple[Path, ...]
    files: tuple[Path, ...]
    listings: tuple[Path, ...]  # Python must list a folder in order to import from it.

    @classmethod
    def software(cls, packages: Iterable[str], private: Iterable[Path]) -> "Readable":
        """Python, its libraries and the system's programs, less solutions and `private`."""
        package = Path(course_lib.__file__).parent
        sites = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
        prefixes = {"/", "/usr", "/usr/local", sys.prefix, sys.base_prefix}
        wanted = [Path(prefix, part) for prefix in prefixes for part in _SOFTWARE.split()]
        wanted += [*map(Path, _SYSTEM_FILES.split()), *sites, package]
        wanted.append(Path(os.environ["MPLCONFIGDIR"]))

        copies = [package, *(folder / package.name for folder in sites)]
        copies += [folder / package.name for folder in _sites_of_base_python()]
        solutions = [copy / part for copy in copies for part in _SOLUTIONS_IN_THE_PACKAGE]
        hidden = _existing([*private, *solutions, materials.ROOT])
        libraries = _existing(_homes_of(packages))
        wanted += [home for home in libraries if hidden.isdisjoint(home.parents)]

        found = [part for path in _existing(wanted) for part in _parts_without(path, hidden)]
        return cls(
            trees=tuple(path for path, whole in found if whole and path.is_dir()),
            files=tuple(path for path, whole in found if whole and not path.is_dir()),
            listings=tuple(path for path, whole in found if not whole),
        )


def prepare_to_confine() -> None:
    """Load and compile, once for a class, what would take each student longer than their work."""
    from landlock import FSAccess

    FSAccess.all()
    compiled_filter()


def confine(scratch: Path, readable: Readable) -> None:
    """From here on this process reads only `readable`, and writes only under `scratch`."""
    from landlock import FSAccess, Ruleset

    libc = ctypes.CDLL(None, use_errno=True)
    _drop_capabilities(libc)
    libc.prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(_SIGKILL))
    ctypes.set_errno(0)
    read = FSAccess.READ_FILE | FSAccess.EXECUTE
    special = FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK | FSAccess.MAKE_SYM
    rules = Ruleset()
    rules.allow(*readable.trees, "/proc/self", rules=read | FSAccess.READ_DIR)
    rules.allow(*readable.files, rules=read)
    rules.allow(*readable.listings, rules=FSAccess.READ_DIR)
    rules.allow(os.devnull, rules=FSAccess.all_file())
    rules.allow(scratch, rules=FSAccess.all() & ~special)
    rules.apply()
    restrict_system_calls()


def _drop_capabilities(libc: ctypes.CDLL) -> None:
    """Root keeps only the right to read a Python that another user owns, and Landlock limits it."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    held = (ctypes.c_uint32 * 6)()
    libc.capget(header, held)
    kept = held[0] & _CAP_DAC_READ_SEARCH
    if libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "could not drop capabilities")


def _homes_of(packages: Iterable[str]) -> Iterator[Path]:
    """Where the assignment's libraries are, since an editable one is outside site-packages."""
    for name in {name.partition(".")[0] for name in packages} - sys.stdlib_module_names:
        if name != "__main__" and (spec := find_spec(name)):
            yield from map(Path, spec.submodule_search_locations or [spec.origin or os.devnull])


def _sites_of_base_python() -> list[Path]:
    prefixes = [sys.base_prefix, "/usr", "/usr/local"]
    return [folder for prefix in prefixes for folder in Path(prefix).glob("lib/python*/*-packages")]


def _existing(paths: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in paths if os.access(path, os.F_OK)}


def _parts_without(path: Path, hidden: set[Path]) -> Iterator[tuple[Path, bool]]:
    """Cover `path` but none of `hidden`, saying of each part whether all of it is covered."""
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path, True
        return
    yield path, False
    for child in path.iterdir():
        if not child.is_symlink():  # A link's target is allowed, or not, where it really is.
            yield from _parts_without(child, hidden)
