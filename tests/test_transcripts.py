"""Each transcript prints what Octave printed, with the native tier off and forced on."""

import io

import pytest
from record import lay_out, transcripts

from pyoctave import Session


@pytest.mark.parametrize("native", ["off", "always"])
@pytest.mark.parametrize("script", transcripts(), ids=lambda s: f"{s.parent.name}/{s.stem}")
def test_transcript(script, native, scratch_folder):
    lay_out(script, scratch_folder)
    output = io.BytesIO()
    with Session(stdout=output, native=native) as session:
        session.run(script.name)
    expected = script.with_suffix(".out").read_bytes()
    assert output.getvalue().decode("latin-1") == expected.decode("latin-1")
