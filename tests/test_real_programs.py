"""What real programs rely on, where Octave refuses it or a transcript cannot show it."""

import os
import tarfile

import pytest

from pyoctave import OctaveError


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_data_beside_a_script_loads_silently(session, run, tmp_path):
    write(tmp_path / "work/numbers.txt", "1 2\n")
    write(tmp_path / "work/main.m", "x = load ('numbers.txt') + csvread ('numbers.txt');")
    session.run("work/main.m")
    assert run("disp (x); disp (isempty (lastwarn ()))") == "   2   4\n1\n"
    assert "found by searching" in run("load numbers.txt; disp (lastwarn ())")


@pytest.mark.parametrize("option", ["-text", "-binary"])
def test_a_saved_handle_keeps_its_meaning(run, option):
    run(f"f = @(x) {{max(x, [], 2), 'it''s', 0x1F}}; save {option} f.sav f; g = load ('f.sav').f;")
    assert run("disp (isequal (f (magic (3)), g (magic (3))))") == "1\n"


def test_import(run, tmp_path):
    write(tmp_path / "+shapes/side.m", "function s = side ()\n s = 4;\nend")
    write(tmp_path / "inner.m", "function s = inner ()\n import shapes.*\n s = side ();\nend")
    assert run("disp (inner ())") == "4\n"
    with pytest.raises(OctaveError, match="'side' undefined"):
        run("side ()")
    assert run("import containers.Map; disp (class (Map ()))") == "containers.Map\n"
    with pytest.raises(OctaveError, match="not in any package"):
        run("import java.io.*")


def test_zip_round_trip(run, tmp_path):
    write(tmp_path / "data/inner/a.txt", "text")
    printed = run("zip ('all', 'data'); printf ('%s ', unzip ('all.zip', 'again'){:})")
    assert printed == "data/ data/inner/ data/inner/a.txt "
    assert (tmp_path / "again/data/inner/a.txt").read_text() == "text"


def test_a_damaged_archive_leaves_the_plain_file_alone(run, tmp_path):
    write(tmp_path / "a.txt", "mine")
    write(tmp_path / "a.txt.gz", "not compressed")
    with pytest.raises(OctaveError, match="cannot unpack"):
        run("gunzip a.txt.gz")
    assert (tmp_path / "a.txt").read_text() == "mine"


def test_untar_keeps_to_its_folder(run):
    with tarfile.open("a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("../outside.txt"))
    with pytest.raises(OctaveError, match="untar|unpack"):
        run("untar a.tar inside")
    assert not os.path.exists("outside.txt")


def test_savepath_keeps_the_rest_of_the_file(run, tmp_path):
    write(tmp_path / "it's/helper.m", "disp found")
    write(tmp_path / "start.m", "disp mine")
    run('addpath "it\'s"; savepath start.m; savepath start.m; restoredefaultpath;')
    assert run("start; helper") == "mine\nfound\n"
    assert (tmp_path / "start.m").read_text().count("addpath") == 1
