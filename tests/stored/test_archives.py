import hashlib

import pytest

from tests.stored.archive import ARCHIVES

DIGESTS = {
    "course.tar.xz": "fe5574aee271deb0",
    "manual.tar.xz": "0cadc32ae5fd8961",
    "workspace.tar.xz": "a2ec55ee88b8242e",
}


@pytest.mark.parametrize("name", DIGESTS)
def test_an_archive_is_never_remade(name):
    assert hashlib.sha256((ARCHIVES / name).read_bytes()).hexdigest()[:16] == DIGESTS[name]
