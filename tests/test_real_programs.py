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


def test_break_outside_a_loop_ends_the_file(run, tmp_path):
    write(tmp_path / "early.m", "x = 1;\nif x, break; end\nx = 2;")
    write(tmp_path / "half.m", "function y = half ()\n y = 1;\n break\n y = 2;\nend")
    assert run("for k = 1:2, early; printf ('%d ', k, x, half ()); end") == "1 1 1 2 1 1 "


@pytest.mark.parametrize("source", ["continue", "switch 1, case 1, break; end"])
def test_an_unclear_jump_outside_a_loop_is_refused(run, tmp_path, source):
    write(tmp_path / "jump.m", source)
    with pytest.raises(OctaveError, match="must appear within a loop"):
        run("jump")


def test_an_anonymous_function_may_name_a_part(run):
    run("a = 7; f = @(t) plus ((a = 2 * t), a); g = @() @(t) (b = t) * b + a;")
    assert run("printf ('%d ', f (1), f (3), g () (3), a, exist ('b'))") == "4 12 16 7 0 "


@pytest.mark.parametrize("body", ["(n = n + 1)", "(n += 1)", "(n(2) = 1)", "n + (n = 1)", "n++"])
def test_an_anonymous_function_cannot_change_a_variable(run, body):
    with pytest.raises(OctaveError, match="in anonymous function"):
        run(f"n = 0; f = @() {body};")


def test_a_size_where_one_length_belongs_gives_the_rows(run):
    run("x = magic (4)(1:3, :); y = [ones(size (x), 1), x]; z = zeros (2, size (x'));")
    assert run("printf ('%d ', size (y), size (z))") == "3 5 2 4 "
    assert "using the first element" in run("disp (lastwarn ())")
    with pytest.raises(OctaveError, match="dimensions must be scalars"):
        run("ones (x, 1)")


@pytest.mark.parametrize(("spec", "marker"), [("@", "+"), ("@ro", "o"), ("x@", "x")])
def test_an_at_sign_in_a_plot_format_asks_for_points(run, spec, marker):
    run(f"h = plot (1:3, '{spec}');")
    assert run("disp ([get(h, 'marker'), get(h, 'linestyle')])") == f"{marker}none\n"


def test_matlabs_plural_for_tick_labels(run):
    run("set (gca, 'YTick', 0:1, 'YTickLabels', {'no', 'yes'});")
    assert run("disp (get (gca, 'yticklabel'){2})") == "yes\n"


@pytest.mark.parametrize(
    ("call", "value"),
    [
        ("bitmax", "2^53 - 1"),
        ("bitmax ('single')", "single (2^24 - 1)"),
        ("cor ([1 2 3]', [3 2 1]')", "-1"),
        ("finite ([1 Inf])", "[true false]"),
        ("fmod (-7, 3)", "-1"),
        ("nanmean ([1 NaN; 3 4], 2)", "[1; 3.5]"),
        ("nanmedian ([1 NaN 3 8])", "3"),
        ("[nanmin([NaN 2 3]), nthargout(2, @nanmax, [NaN 2 3])]", "[2 3]"),
        ("[nanvar([1 NaN 5]), nanstd([1 NaN 5], 1)]", "[8 2]"),
        ("nansum ([1 NaN; 3 NaN])", "[4 0]"),
        ("nfields (struct ('a', 1))", "1"),
        ("polyderiv ([1 2 3])", "[2 2]"),
        ("str2mat ('a', 'bc')", "['a '; 'bc']"),
        ("toascii ('a')", "97"),
    ],
)
def test_retired_functions(run, call, value):
    assert run(f"assert ({call}, {value}, 1e-15); disp ('same')") == "same\n"


def test_retired_ways_to_wait(run):
    assert run("tic; sleep (0.01); usleep (1e4); disp (toc >= 0.02)") == "1\n"


def test_a_users_own_retired_function_comes_first(run, tmp_path):
    write(tmp_path / "mine/nanmean.m", "function m = nanmean (x)\n m = 7;\nend")
    assert run("addpath mine; disp (nanmean (1)); disp (isempty (lastwarn ()))") == "7\n1\n"


def test_random_numbers_take_a_size_as_its_number_of_rows(run):
    assert run("warning off; disp (size (rand (size (ones (3, 2)), 1)))") == "   3   1\n"
