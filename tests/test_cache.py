"""Nothing that happens to the cache changes a result."""

import os
import subprocess
import sys

import pytest

from pyoctave import cache

COMMAND = [sys.executable, "-m", "pyoctave", "--norc", "main.m"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs owners and modes")


@pytest.fixture
def folder(scratch_folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(scratch_folder / "cache"))
    return scratch_folder / "cache" / "pyoctave"


def test_an_entry_is_made_once_for_each_key(folder):
    assert [cache.cached(key, lambda n=n: n) for n, key in enumerate("aab")] == [0, 0, 2]


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-1], lambda data: data.replace(b"old", b"odd")]
)
def test_a_damaged_entry_is_made_again(folder, damage):
    cache.cached("key", lambda: "old")
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.cached("key", lambda: "new") == "new"
    assert cache.cached("key", lambda: "newer") == "new"


def test_a_cache_that_cannot_be_made_is_done_without(folder):
    folder.parent.write_text("a file, where the folder should be")
    assert [cache.cached("key", lambda n=n: n) for n in range(2)] == [0, 1]


def test_a_store_that_is_refused_leaves_nothing(folder, monkeypatch):
    def refuse(*paths):
        raise PermissionError

    monkeypatch.setattr(os, "replace", refuse)
    assert cache.cached("key", lambda: 1) == 1
    assert list(folder.iterdir()) == []


@posix_only
def test_the_cache_is_private(folder, monkeypatch):
    cache.cached("key", lambda: "theirs")
    assert [path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir())] == [0, 0]
    monkeypatch.setattr(cache, "USER", cache.USER + 1)
    assert cache.cached("key", lambda: "mine") == "mine"


def test_the_cache_is_bounded_in_entries(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_ENTRIES", 5)
    for key in range(10_000):
        cache.cached(str(key), lambda: 0)
        if key > 5 and len(os.listdir(folder)) == 5:
            return
    pytest.fail("nothing was removed")


def test_the_cache_is_bounded_in_bytes(folder, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 5000)
    for key in range(20):
        cache.cached(str(key), lambda: bytes(1000))
    assert 0 < sum(entry.stat().st_size for entry in folder.iterdir()) <= 5000


def test_eight_processes_share_it_and_an_edit_is_seen(folder, scratch_folder):
    script = scratch_folder / "main.m"
    script.write_text("disp(sum(1:4))")
    processes = [subprocess.Popen(COMMAND, stdout=subprocess.PIPE, text=True) for _ in range(8)]
    assert [process.communicate()[0] for process in processes] == ["10\n"] * 8
    assert not [entry for entry in folder.iterdir() if entry.suffix]
    before = script.stat()
    script.write_text("disp(sum(1:5))")
    os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert subprocess.check_output(COMMAND, text=True) == "15\n"
