"""Options under which a file gives the table that an earlier release read, for opening explorations saved then."""

from collections.abc import Iterator
from functools import reduce

from tui_regress.base.errors import InputError
from tui_regress.files.advice import ReadError
from tui_regress.files.content import Content
from tui_regress.files.log import ReadLog
from tui_regress.files.options import ReadOptions
from tui_regress.files.read import read_with_log

_MOST_READS = 6
_MOST_CANDIDATES = 8


def candidate_options(data: Content, options: ReadOptions) -> Iterator[ReadOptions]:
    """The likeliest first. Release 1 had none of the checks and assumptions that the first candidate switches off.

    Try them in order: a later one may give the same values, but with a fault on a column that the model uses.
    """
    changes = _switching_off_changes(data, options)
    choices = [changes]
    # Release 1 did make some of the assumptions, such as taking a header from a comment.
    choices += [[other for other in changes if other != change] for change in changes]
    candidates = [reduce(ReadOptions.plus, choice, options) for choice in choices[: _MOST_CANDIDATES - 1]]
    # Later releases differ from today's only in lines that they kept.
    keeping = ReadOptions(keep=tuple(line for change in changes for line in change.keep))
    yield from dict.fromkeys([*candidates, options.plus(keeping), options])


def _switching_off_changes(data: Content, options: ReadOptions) -> list[ReadOptions]:
    """One change can bring another check into play, so the file is read until nothing new comes up."""
    changes: list[ReadOptions] = []
    for _ in range(_MOST_READS):
        new = [change for change in _changes_offered(data, options) if options.plus(change) != options]
        if not new:
            break
        changes += new
        options = reduce(ReadOptions.plus, new, options)
    return changes


def _changes_offered(data: Content, options: ReadOptions) -> list[ReadOptions]:
    log = ReadLog(options)
    errors: list[InputError | None]
    try:
        errors = [column.fault for column in read_with_log(data, log).columns]
    except InputError as error:
        errors = [error]
    unchecked = [error.unchecked for error in errors if isinstance(error, ReadError) and error.unchecked]
    changes = list(dict.fromkeys([*log.alternatives, *unchecked]))
    # Lines to skip or keep go together, however many they are.
    of_lines = [change for change in changes if change.given().keys() <= {"skip", "keep"}]
    together = ReadOptions(
        skip=tuple(line for change in of_lines for line in change.skip),
        keep=tuple(line for change in of_lines for line in change.keep),
    )
    others = set(changes).difference(of_lines)
    return [change for change in changes if change in others] + [together]
