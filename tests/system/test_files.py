import errno
import os

import pytest

from memkit.system.files import write_atomically
from tests.faults import failure


def test_private_data_gets_private_parents(tmp_path):
    path = tmp_path / "a/b/data"
    write_atomically(path, b"x")
    modes = [each.stat().st_mode & 0o777 for each in (path, *path.parents[:2])]
    assert (path.read_bytes(), modes) == (b"x", [0o600, 0o700, 0o700])


def test_a_report_keeps_its_mode_and_its_symlink(folder):
    folder.write("report", "old").chmod(0o664)
    (folder.path / "link").symlink_to("report")
    write_atomically(folder.path / "link", b"new", private=False)
    assert folder.read("report") == "new"
    assert (folder.path / "report").stat().st_mode & 0o777 == 0o664


def test_a_report_to_a_pipe_is_written_into_it(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"new", private=False)
    assert os.read(reader, 10) == b"new"
    os.close(reader)


def test_a_full_disk_leaves_the_old_file_and_names_it(folder, monkeypatch):
    path = folder.write("data", "old")
    monkeypatch.setattr(os, "write", failure(errno.ENOSPC))
    with pytest.raises(OSError) as error:
        write_atomically(path, b"new")
    assert error.value.filename == str(path)
    assert folder.snapshot() == {"data": b"old"}


def test_short_writes_are_continued(tmp_path, monkeypatch):
    write = os.write
    monkeypatch.setattr(os, "write", lambda descriptor, data: write(descriptor, data[:2]))
    write_atomically(tmp_path / "data", b"12345")
    assert (tmp_path / "data").read_bytes() == b"12345"
