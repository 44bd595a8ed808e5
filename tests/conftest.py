"""Fixtures that all tests share."""

import pytest

from pyoctave import Session


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Each test runs in an empty folder, with no window system."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISPLAY", raising=False)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    return tmp_path


@pytest.fixture
def session():
    with Session() as opened:
        yield opened


@pytest.fixture
def run(session):
    """`run(code)` returns what the code prints. An Octave error raises `OctaveError`."""

    def printed(code):
        with session.capture() as output:
            session.eval(code)
        return output.text

    return printed
