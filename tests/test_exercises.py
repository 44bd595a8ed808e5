"""Each exercise prints what Octave printed, from any folder, and draws its figures."""

import io
import shutil

import pytest
from record import EXERCISES, exercises

from pyoctave import Session


@pytest.mark.parametrize("native", ["off", "always"])
@pytest.mark.parametrize("driver", exercises(), ids=lambda driver: driver.stem)
def test_exercise(driver, native):
    output, warnings = io.BytesIO(), io.BytesIO()
    with Session(stdout=output, stderr=warnings, native=native) as session:
        session.run(driver)
        assert session.call("numel", session.call("findobj", "type", "axes")) > 0
    assert output.getvalue().decode() == driver.with_suffix(".out").read_text()
    assert warnings.getvalue() == b""


def test_the_data_files_are_what_their_script_writes(session, scratch_folder):
    session.run(shutil.copy(EXERCISES / "ex1" / "makeData.m", scratch_folder))
    for name in ["ex1data1.txt", "ex1data2.txt"]:
        assert (scratch_folder / name).read_text() == (EXERCISES / "ex1" / name).read_text()
