"""A file that is replaced stays its owners', and a read-only one is not replaced."""

import errno
import os
import stat
import struct
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from sim import files
from sim.errors import WriteError

OWNER, COLLEAGUE, TEAM = 60_001, 60_002, 60_003

as_root = pytest.mark.skipif(
    not hasattr(os, "geteuid") or os.geteuid() != 0, reason="only root can act as other users"
)


@pytest.fixture
def shared():
    """A team's file, in a folder that anyone may enter, unlike pytest's."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        path = Path(folder, "game.json")
        path.write_bytes(b"earlier")
        os.chown(path, OWNER, TEAM)
        path.chmod(0o660)
        yield path


@contextmanager
def acting_as(user):
    groups, group = os.getgroups(), os.getegid()
    try:
        os.setgroups([TEAM])
        os.setegid(user)
        os.seteuid(user)
        yield
    finally:
        os.seteuid(0)
        os.setegid(group)
        os.setgroups(groups)


@as_root
@pytest.mark.parametrize("content", [b"new", b"something longer"])
@pytest.mark.parametrize("user", [0, OWNER, COLLEAGUE])
def test_a_shared_file_keeps_its_owner_group_and_mode(shared, user, content):
    with acting_as(user):
        files.replace(shared, content)
    status = shared.stat()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (OWNER, TEAM, 0o660)
    with acting_as(OWNER):
        assert shared.read_bytes() == content
    assert list(shared.parent.iterdir()) == [shared]


@as_root
def test_a_failure_leaves_another_users_file_as_it_was(shared, monkeypatch):
    def fail_once_it_is_changed(_):
        if shared.read_bytes() == b"new":
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail_once_it_is_changed)
    with acting_as(COLLEAGUE), pytest.raises(WriteError, match="No space"):
        files.replace(shared, b"new")
    assert shared.read_bytes() == b"earlier"


@as_root
def test_a_file_that_only_its_owner_may_write_is_not_replaced(shared):
    shared.chmod(0o640)
    with acting_as(COLLEAGUE), pytest.raises(WriteError, match="read-only"):
        files.replace(shared, b"new")
    assert shared.read_bytes() == b"earlier"


def test_a_read_only_file_is_not_replaced():
    path = Path("game.json")
    path.write_bytes(b"earlier")
    path.chmod(0o444)
    with pytest.raises(WriteError, match=r"cannot write to game\.json: it is read-only"):
        files.replace(path, b"new")
    assert path.read_bytes() == b"earlier"
    assert list(Path().iterdir()) == [path]


def test_a_file_keeps_its_access_list():
    path, nobody = Path("game.json"), 2**32 - 1
    path.write_bytes(b"earlier")
    # Each is a tag, rights and an id: the owner, one more user, the group, the mask and others.
    entries = (1, 6, nobody), (2, 6, COLLEAGUE), (4, 0, nobody), (16, 6, nobody), (32, 0, nobody)
    granted = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *one) for one in entries)
    try:
        os.setxattr(path, files.ACCESS_LIST, granted)
    except (OSError, AttributeError):
        pytest.skip("this file system has no access lists")
    files.replace(path, b"new")
    assert os.getxattr(path, files.ACCESS_LIST) == granted
