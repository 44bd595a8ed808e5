"""The differences that are kept on purpose, where Octave's answer is garbage or rounding noise.

A rule names the statements that it covers, and what Octave gives for them.
"""

import re
from typing import NamedTuple

from differential.outcomes import DIFFERENCES, difference


class Rule(NamedTuple):
    reason: str
    statement: str  # a pattern for the statement's text
    octave: str = ""  # one for Octave's outcome
    pyoctave: str = ""  # and one for ours


NOT_FINITE = r"(NaN|Inf|single\(.*1e300)"
PAGES = r"reshape\(.*(, \d){3}\)"
RULES = {
    "sortrows-of-range": Rule("Octave loses the row", r"sortrows\(\(\S+:", r"^\x01\w+: 0 "),
    "sortrows-of-non-text": Rule(
        "Octave drops or ignores cells that hold no text", r"sortrows\(\{", pyoctave="error"
    ),
    "pages-mixed-up": Rule(
        "Octave mixes up the pages of an N-d array, where a matrix is needed",
        rf"(sortrows|strtrim|hist|int2str|num2str)\(.*{PAGES}|{PAGES}\)*';$",
    ),
    "sparse-third-dimension": Rule(
        "Octave works along another dimension, or reads outside the matrix",
        r"= (any|all|sum|sumsq|prod|cumsum|sort|max|min)\(sparse\(.*, [34](, 'descend')?\);"
        r"|r3\] = meshgrid\(.*sparse",
    ),
    "sparse-zero-to-a-power": Rule(
        "Octave gives 1 for an absent element to any power in a matrix",
        r"power\(.*sparse|= sparse.* \.\^ |\.\^ sparse",
        r"^\x01double sparse.*:.* 1\b",
    ),
    "zero-to-a-sparse-power": Rule(
        "Octave gives NaN for 0 to the power of 0", r"\^ sparse|power\(.*, sparse", "NaN,NaN"
    ),
    "sparse-find-too-many": Rule(
        "Octave gives indices of 0 when asked for more than there are", r"find\(sparse", r": 0\b.*$"
    ),
    "oblong-diagonal-as-text": Rule(
        "Octave moves the ones of an oblong identity matrix", r"(int|num|mat)2str\(eye\("
    ),
    "int64-times-minus-half": Rule(
        "Octave gives 0 for any int64 times -0.5",
        r"(?=.*\bint64)(?=.*(\*|times))(?=.*(-0\.5|:))",
        r" 0\b",
    ),
    "printf-beyond-unicode": Rule(
        "Octave prints bytes that are no UTF-8 for `%c` of a number beyond Unicode",
        r"printf\('.*%[^a-z%]*c.*(2\^53|1e15|int(32|64)\(.*(Inf|1e300))",
    ),
    "sparse-extreme-of-nan": Rule(
        "Octave passes over NaN in the columns of a sparse matrix, but not in its rows",
        r"(max|min)\(sparse.*NaN.*, \[\], 2\)",
        "NaN",
    ),
    "sparse-pivots": Rule("other pivots give other, equally valid factors", r"lu\(sparse"),
    "determinant-not-finite": Rule(
        "Octave gives 0 for a matrix with NaN or Inf", rf"det\(.*{NOT_FINITE}", r": 0$"
    ),
    "solving-not-finite": Rule(
        "which parts of the result are NaN, 0 or Inf depends on the order of LAPACK's steps",
        rf"^r = (?=inv\(|det\(sparse|.* [/\\] )(?=.*{NOT_FINITE})(?=.*\[)",
        pyoctave="^\x01(double|single)",
    ),
    "empty-structs-lose-fields": Rule(
        "Octave drops the fields when it joins empty struct arrays",
        r"\[.*struct\('a', cell|\[a, a\].*struct\('a', cell",
        r"^\x01struct: [\d ]+:\ncell: 0 1:",
    ),
    "magic-of-integer": Rule("Octave's square is not magic", r"magic\(int32", "int32", "int32"),
    "complex-joined-to-text": Rule(
        "Octave puts blanks in place of the numbers",
        r"\di|complex",
        pyoctave="concatenation operator not implemented for .*string",
    ),
    "sets-after-rounding": Rule(
        "Octave takes two members of one set that round alike for a member of both",
        r"(intersect|setdiff)\((?=.*(int\d|[\"']))(?=.*(\d\.\d|-\d|Inf|NaN|e-?\d|\^|255))",
        r"^\x01(?!cell)",
        r"^\x01(?!cell|error)",
    ),
    "ismember-in-complex": Rule(
        "Octave finds a real number in a set by the real parts alone",
        r"(ismember|setdiff)\(.*, .*(\di|complex)",
        r"^\x01logical.*:.* 1",
    ),
    "num2str-complex-template": Rule(
        "Octave scrambles a complex number under a template with several conversions",
        r"num2str\(.*(\di|complex).*, '(%%)*%[^%].*%[^%']",
    ),
    "printf-complex-not-finite": Rule(
        "Octave prints NaN for a finite real part, where the imaginary part is not finite",
        rf"printf\(.*complex\([^,]*, -?{NOT_FINITE}|printf\(.*single.*complex\([^,]*, -?1e300",
        "NaN|78 97 78",
    ),
    "interp1-integer-steps": Rule(
        "Octave rounds each step in an integer class, and so strays from the line",
        r"interp1\(.*int\d",
        r"^\x01u?int",
        r"^\x01u?int",
    ),
    "interp1-bad-points": Rule(
        "Octave makes up missing values of Y, and takes text or complex numbers as points",
        r"interp1",
        pyoctave="same number of points|minimum of 2 points|invalid METHOD|must be real",
    ),
}


def _as_real(outcome):
    """Whether an imaginary part is 0 or near it, and the sign of a zero, are rounding noise."""
    return re.sub(r" -0(?!\S)", " 0", outcome.replace(" complex", ""))


def _without_infinities(outcome):
    """Which parts of a complex infinity are Inf and which NaN depends on the order of steps."""
    return re.sub(r"\S*(NaN|Inf)\S*", "NaN", _as_real(outcome))


# Under these two rules, results of complex products and powers must still agree once blurred.
INEXACT_IF_COMPLEX = r"[~*/\\^]|times|rdivide|power|logspace|log2|prod|median"
BLURS = {"imaginary-noise": _as_real, "complex-infinity": _without_infinities}


def rule_for(form, text, expected, actual):
    """The name of the rule that excuses a difference, if there is one."""
    for name, rule in RULES.items():
        if all(map(re.search, rule[1:], (text, expected, actual))):
            return name
    if re.search(r"complex|\di", text + expected + actual) and re.search(INEXACT_IF_COMPLEX, form):
        for name, blur in BLURS.items():
            if not difference(form, blur(expected), blur(actual)):
                return name
    return None


def verdict(form, text, expected, actual):
    """The kind of difference, or the name of the rule that excuses it, or None."""
    kind = difference(form, expected, actual)
    excusable = kind in DIFFERENCES and kind != "internal error"
    return (excusable and rule_for(form, text, expected, actual)) or kind
