"""A sample of random statements gives what Octave gave, and the comparison itself is sound."""

import json

import pytest
from differential.deliberate import verdict
from differential.outcomes import DIFFERENCES, difference
from differential.running import SAMPLE, in_pyoctave
from differential.statements import statements


def test_recorded_sample():
    forms, texts, expected = zip(*map(json.loads, SAMPLE.read_text().splitlines()))
    trials = zip(forms, texts, expected, in_pyoctave(texts), strict=True)
    assert [trial for trial in trials if verdict(*trial) in DIFFERENCES] == []


def test_a_seed_fixes_the_statements():
    assert statements(7, 200) == statements(7, 200) != statements(8, 200)


@pytest.mark.parametrize(
    ("form", "expected", "actual", "kind"),
    [
        ("", "\1double: 1 1: 1", "\1double: 1 1: 1.0000000000000002", None),
        ("", "\1double: 1 2: 1 1e9", "\1double: 1 2: 1.0000001 1e9", "value"),
        ("~", "\1double: 1 2: 1 1e9", "\1double: 1 2: 1.0000001 1e9", None),
        ("", "\1double: 1 1: -0", "\1double: 1 1: 0", "value"),
        ("", "\1double: 1 1: Inf", "\1double: 1 1: NaN", "value"),
        ("", "\1double complex: 1 1: 1,2", "\1double: 1 1: 1", "value"),
        ("", "\1double: 1 1: 1", "\1double complex: 1 1: 1,2", "value"),
        ("", "\1int64: 1 1: 9007199254740993", "\1int64: 1 1: 9007199254740992", "value"),
        ("", "\1double: 1 1: 1", "\1single: 1 1: 1", "class"),
        ("", "\1double: 1 0:", "\1double: 0 0:", "size"),
        ("", "a = 1\n\1", "a =  1\n\1", "text"),
        ("", "\1double: 1 1: 1", "\1error no", "error"),
        ("", "\1error no", "\1double: 1 1: 1", "accepted"),
        ("", "\1error no", "\1error never", "wording"),
        ("", "\1error no", "\1error f: pyoctave cannot handle these arguments", "internal error"),
    ],
)
def test_kinds_of_difference(form, expected, actual, kind):
    assert difference(form, expected, actual) == kind
