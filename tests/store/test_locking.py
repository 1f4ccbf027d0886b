import os
import subprocess
import sys
import time

import pytest

from ccds_spark.errors import Busy
from ccds_spark.store import locking
from ccds_spark.store.folder import Store


def test_a_killed_writer_blocks_no_one(tmp_path):
    program = "from ccds_spark.store.folder import Store\nwith Store('s').writing(): input('in\\n')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], cwd=tmp_path, **pipes) as writer:
        assert writer.stdout.readline() == b"in\n"
        with pytest.raises(Busy), Store(tmp_path / "s").writing():
            pass
        writer.kill()
    with Store(tmp_path / "s").writing():
        pass


def test_a_lease_is_renewed_while_its_holder_lives(tmp_path):
    with locking.lease(str(tmp_path), 1) as check:
        time.sleep(2.2)
        with pytest.raises(Busy, match="its lease ends in"), locking.lease(str(tmp_path), 1):
            pass
        check()
    assert not list((tmp_path / "writers").iterdir())


def test_a_dead_writers_lease_runs_out(tmp_path):
    (tmp_path / "writers").mkdir()
    dead = tmp_path / "writers" / "dead-300"
    dead.touch()
    os.utime(dead, (time.time() - 250,) * 2)
    with pytest.raises(Busy, match="ends in 5. s"), locking.lease(str(tmp_path), 10):  # noqa: RUF043
        pass
    os.utime(dead, (time.time() - 310,) * 2)
    with locking.lease(str(tmp_path), 10):
        assert not dead.exists()


def test_a_writer_that_slept_through_its_lease_publishes_nothing(tmp_path, monkeypatch):
    with locking.lease(str(tmp_path), 300) as check:
        later = time.time() + 301
        monkeypatch.setattr(locking.time, "time", lambda: later)
        with pytest.raises(Busy, match="ran out"):
            check()
