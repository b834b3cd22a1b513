"""Numbers such as -999 that stand for a missing value.

A code has a customary form, lies at one end of its column, and is set apart from the other values by its sign or by a
wide gap. One that no real value would match is read as missing. For the others the user is asked.
"""

import re

import numpy as np
from msgspec import Struct

from tui_regress.base.arrays import Floats, Mask, distinct
from tui_regress.base.progress import tick
from tui_regress.base.text import counted, listed
from tui_regress.files.advice import Advice, quoted, refusal
from tui_regress.files.ahead import map_ahead
from tui_regress.files.builder import ColumnBuilder
from tui_regress.files.log import ReadLog
from tui_regress.files.numbers import numbers_among
from tui_regress.files.options import ReadOptions
from tui_regress.files.row_lines import RowLines

_NINES = re.compile(r"-9(?:\.?9){2,}|-999\.25|-3276[78]|-214748364[78]")  # and the smallest integers
_LONG_FORMS = (
    _NINES.pattern,
    r"-?(?:9+[6-9](?:\.9+)?|8{3,}|7{3,})|-88|-77",
    r"-[1-8]9{3,}",  # data loggers
    r"-(?P<digit>[1-6])(?P=digit){3,}",  # censuses, with a digit for each reason
    r"32767|65535|2147483647|4294967295",  # the largest integers
)
_LONG_CODE = re.compile("|".join(_LONG_FORMS))
_SHORT_CODE = re.compile(r"-[1789]|-9\.9|-0\.99+")
_HUGE_CODE = re.compile(r"-?(?:1e\+(?:20|3\d|99)|9\.9\d*e\+3[67]|3\.4\d*e\+38|1\.79\d*e\+308)")  # of gridded data
_SINGLE_PRECISION_DIGITS = 7

_MOST_ROUNDS = 3  # of codes of different sizes in one column, such as -9999 and -99
_MOST_ALIKE = 5  # codes of one size, such as 997, 998 and 999
_ALIKE_SHARE = 0.7
_SAMPLE_SIZE = 1000
_MANY_ROWS = 500_000  # in a column that is worth a thread
_FEWEST_OTHERS = 3
_FEWEST_OTHERS_BESIDE_ONE = 8  # for a code that occurs once, and could be any outlier
_FEWEST_DISTINCT_BESIDE_MINUS_ONE = 4  # since -1, 0, 1 is a common coding
_SHARE_IN_CODED_ROWS = 0.9
_WIDE_GAP_IN_STEPS = 6  # where a step is the mean distance between neighbouring values


class _Candidate(Struct, frozen=True):
    """Values of a code's form at one end of a column, and how they lie beside the other values."""

    texts: list[str]  # the outermost first
    is_code: Mask
    others: Floats
    gap: float
    spread: float

    @property
    def is_repeated(self) -> bool:
        return int(self.is_code.sum()) > 1

    @property
    def is_negative(self) -> bool:
        return self.texts[0].startswith("-")

    @property
    def is_only_negative(self) -> bool:
        return self.is_negative and bool(self.others.min() >= 0)

    def gap_exceeds(self, spreads: float) -> bool:
        return self.gap > spreads * self.spread

    @property
    def is_isolated_tie(self) -> bool:
        """Whether it is repeated, with room for many other values between it and the nearest."""
        step_count = len(distinct(self.others[:_SAMPLE_SIZE])) - 1
        return self.is_repeated and self.gap * step_count > _WIDE_GAP_IN_STEPS * self.spread

    @property
    def others_are_fractional(self) -> bool:
        """Whether most are finer than halves, so that a tie at a whole number is unlikely to be chance."""
        doubled = 2 * self.others[:_SAMPLE_SIZE]
        return len(doubled) >= _FEWEST_OTHERS_BESIDE_ONE and bool(np.mean(doubled != np.floor(doubled)) > 0.5)


def settle_missing_codes(builders: list[ColumnBuilder], lines: RowLines, log: ReadLog) -> None:
    columns = [builder for builder in builders if builder.kind == "number" and not builder.is_index]
    exempt = (
        {_spell(value, False) for value in numbers_among(log.options.literal, None)} if log.options.literal else set()
    )
    coded_rows = np.zeros(len(lines), bool)
    undecided = {}
    all_ends = map_ahead(_ends_of, columns) if len(lines) > _MANY_ROWS else map(_ends_of, columns)
    for builder, ends in zip(columns, all_ends, strict=True):
        tick(1)
        undecided[builder.name] = _blank_sure_codes(builder, ends, exempt, coded_rows, log)

    for builder in columns:
        doubtful = []
        for candidate in undecided[builder.name]:
            if _accompanies_other_codes(candidate, coded_rows):
                _blank(builder, candidate, log)
            elif _is_likely_code(candidate):
                doubtful.append(candidate)
        texts = [text for candidate in doubtful for text in candidate.texts]
        texts += [text for text in (_spell(code, False) for code in builder.labelled_codes) if text not in exempt]
        if texts and builder.fault is None:
            _ask(builder, list(dict.fromkeys(texts)), lines, log)


def _ends_of(builder: ColumnBuilder) -> tuple[float, float]:
    return float(np.fmin.reduce(builder.values)), float(np.fmax.reduce(builder.values))


def _blank_sure_codes(
    builder: ColumnBuilder, ends: tuple[float, float], exempt: set[str], coded_rows: Mask, log: ReadLog
) -> list[_Candidate]:
    """Marks their rows in `coded_rows`, and returns the candidates that are less sure."""
    undecided = []
    for end, find_end in zip(ends, (np.fmin.reduce, np.fmax.reduce), strict=True):
        values = builder.values
        for _ in range(_MOST_ROUNDS):
            candidate = _candidate_at(end, values, bool(builder.relative_precision), exempt)
            if candidate is None:
                break
            if _is_sure_code(candidate):
                _blank(builder, candidate, log)
                coded_rows |= candidate.is_code
            else:
                undecided.append(candidate)
                if not _is_likely_code(candidate):
                    break
            values = np.where(candidate.is_code, np.nan, values)
            end = float(find_end(values))
    return undecided


def _spell(value: float, is_single_precision: bool) -> str:
    if is_single_precision:
        value = float(f"{value:.{_SINGLE_PRECISION_DIGITS}g}")
    return repr(float(value)).removesuffix(".0")


def _has_code_form(text: str) -> bool:
    return any(form.fullmatch(text) for form in (_LONG_CODE, _SHORT_CODE, _HUGE_CODE))


def _candidate_at(end: float, values: Floats, is_single_precision: bool, exempt: set[str]) -> _Candidate | None:
    if not _has_code_form(_spell(end, is_single_precision)):
        return None

    def is_alike(value: float) -> bool:
        return value / end >= _ALIKE_SHARE

    # In most columns the first rows show that the end is where ordinary values run out.
    for value in distinct(values[:_SAMPLE_SIZE]):
        if is_alike(value) and not _has_code_form(_spell(value, is_single_precision)) and not np.isnan(value):
            return None

    texts: list[str] = []
    others = values
    inner_code = end
    nearest = end
    while len(texts) < _MOST_ALIKE and is_alike(nearest) and _has_code_form(_spell(nearest, is_single_precision)):
        inner_code = nearest
        texts.append(_spell(inner_code, is_single_precision))
        others = others[others > inner_code] if end < 0 else others[others < inner_code]
        if len(others) < _FEWEST_OTHERS:
            return None
        nearest = float(others.min() if end < 0 else others.max())

    is_code = values <= inner_code if end < 0 else values >= inner_code
    if exempt.issuperset(texts) or _look_like_prices(others):
        return None
    if exempt.intersection(texts):
        texts = [text for text in texts if text not in exempt]
        is_code &= np.isin(values, [float(text) for text in texts])
    farthest = float(others.max() if end < 0 else others.min())
    return _Candidate(texts, is_code, others, gap=abs(nearest - inner_code), spread=abs(farthest - nearest))


def _look_like_prices(values: Floats) -> bool:
    """Among 199 and 499, or 4.99 and 19.99, a row of nines is one more price."""
    seen = distinct(values[:_SAMPLE_SIZE])
    ending_in_nine = [value for value in seen if _spell(value, False).endswith("9")]
    return len(ending_in_nine) > 1 and 2 * len(ending_in_nine) > len(seen)


def _is_sure_code(candidate: _Candidate) -> bool:
    if not _NINES.fullmatch(candidate.texts[0]) or candidate.spread == 0 or candidate.others.max() <= 0:
        return False
    if candidate.is_only_negative:
        return candidate.is_repeated or candidate.gap_exceeds(1)
    return candidate.gap_exceeds(4)


def _is_likely_code(candidate: _Candidate) -> bool:
    text = candidate.texts[0]
    if candidate.spread == 0:
        return bool(_NINES.fullmatch(text))
    if _SHORT_CODE.fullmatch(text):
        return _is_likely_short_code(candidate)
    if candidate.is_only_negative:
        return candidate.is_repeated or candidate.gap_exceeds(0.5) or bool(_NINES.fullmatch(text))
    if candidate.is_negative:
        return candidate.gap_exceeds(0.5 if candidate.is_repeated else 1.5)
    if candidate.is_repeated:
        return candidate.gap_exceeds(2) or (candidate.is_isolated_tie and candidate.gap_exceeds(0.5))
    if float(text) < 100:
        return len(candidate.others) >= _FEWEST_OTHERS_BESIDE_ONE and candidate.gap_exceeds(10)
    return candidate.gap_exceeds(4)


def _is_likely_short_code(candidate: _Candidate) -> bool:
    """-1 and -9 are often real, so they need more evidence."""
    if not candidate.is_only_negative:
        return False
    others = candidate.others
    is_minus_one = candidate.texts[0] == "-1"
    if is_minus_one and len(distinct(others[:_SAMPLE_SIZE])) < _FEWEST_DISTINCT_BESIDE_MINUS_ONE:
        return False
    if not candidate.is_repeated:
        return len(others) >= _FEWEST_OTHERS_BESIDE_ONE and candidate.gap_exceeds(2 if is_minus_one else 1)
    if candidate.others_are_fractional or (candidate.is_isolated_tie and others.min() > 1):
        return True
    # A real value would not be far commoner than its neighbours on the other side of zero.
    neighbour_count = int((others <= 2 * abs(float(candidate.texts[0]))).sum())
    is_spike = int(candidate.is_code.sum()) > 4 * max(neighbour_count, 1)
    return is_spike or candidate.gap_exceeds(0.5 if is_minus_one else 0.25)


def _accompanies_other_codes(candidate: _Candidate, coded_rows: Mask) -> bool:
    """Whether it stands where another column is surely missing, as a count of -1 beside a mean of -99.99 does."""
    if not candidate.is_only_negative or candidate.spread == 0:
        return False
    return bool(coded_rows[candidate.is_code].mean() >= _SHARE_IN_CODED_ROWS)


def _blank(builder: ColumnBuilder, candidate: _Candidate, log: ReadLog) -> None:
    builder.values[candidate.is_code] = np.nan
    cells = counted(int(candidate.is_code.sum()), "cell")
    as_real = Advice("Keep it", ReadOptions(literal=tuple(candidate.texts)))
    verb = "is" if len(candidate.texts) == 1 else "are each"
    sentence = f"{listed(candidate.texts)} {verb} read as a code for a missing value, in {cells}"
    log.assume(sentence, as_real, builder.name)


def _ask(builder: ColumnBuilder, texts: list[str], lines: RowLines, log: ReadLog) -> None:
    codes = np.array([float(text) for text in texts])
    if builder.relative_precision:
        codes = codes.astype(np.float32)
    coded_lines = lines.at(np.flatnonzero(np.isin(builder.values, codes)))
    if not len(coded_lines):
        return
    cause = (
        f"{log.file.unit} {coded_lines[0]}: {listed(texts)} in column {quoted(builder.name)} "
        f"({counted(len(coded_lines), 'cell')}) may be a code for a missing value"
    )
    as_real = Advice("Keep it as a real value", ReadOptions(literal=tuple(texts)))
    advice = [Advice("Treat it as missing", ReadOptions(missing=tuple(texts))), as_real]
    builder.fault = refusal(cause, log.options, advice, map(int, coded_lines), unchecked=as_real.flags)
