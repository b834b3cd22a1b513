"""From the name of a file or a sample to its table."""

import os
import stat

from tui_regress.base.errors import InputError
from tui_regress.base.records import replace
from tui_regress.data.catalogue import SAMPLES, sample_bytes
from tui_regress.data.simulate import Simulation
from tui_regress.files.content import Content, content_of
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import ANYONE, OWNER_ONLY, Dataset, Source, stamp_of

STANDARD_INPUT = "-"


def sample_source(name: str) -> Source:
    if name not in SAMPLES:
        raise InputError(f"no sample is named {name!r}; the samples are {', '.join(SAMPLES)}")
    data = SAMPLES[name].data
    if isinstance(data, Simulation):
        return Source("simulation", simulation=data)
    return Source("sample", name)


def file_source(path: str, options: ReadOptions) -> Source:
    """Standard input and `<(…)` are pipes: they have no place that could be read again."""
    is_special_file = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    if path == STANDARD_INPUT or is_special_file:
        return Source("pipe", options=options)
    # /dev/stdin can stand for a file that is redirected in.
    full_path = os.path.realpath(path) if path.startswith("/dev/") else os.path.abspath(path)
    return Source("file", full_path, options)


def naming_source(name: str, error: InputError) -> InputError:
    return InputError(f"{name}: {error}", error.remedies, excerpt=error.excerpt)


def read_content(path: str) -> Content:
    try:
        return content_of(path)
    except InputError as error:
        raise naming_source("standard input" if path == STANDARD_INPUT else path, error) from None


def read_source(source: Source) -> Content:
    """The content of a source that was named some time ago."""
    if source.kind != "file":
        raise InputError("this exploration's data was not in a file: pipe the same data in again")
    if not os.path.isfile(source.name):
        raise InputError(f"the data is not at {source.name} any more")
    return read_content(source.name)


def load(source: Source, content: Content | None = None) -> Dataset:
    """`content` is that of the file or pipe, if it has been read already."""
    if source.simulation is not None:
        return Dataset(source, source.simulation.draw(), permissions=ANYONE)
    if source.typed is not None:
        return Dataset(source, source.typed.to_table())
    if source.kind == "sample":
        return _load_sample(source)

    from tui_regress.files.read import read_table

    stamp = stamp_of(source.name)
    if content is None:
        content = read_source(source)
    try:
        table = read_table(content, source.options)
    except InputError as error:
        raise naming_source(source.title, error) from None
    if source.kind == "file":
        return Dataset(source, table, stamp=stamp, permissions=_permissions_of(source.name))
    return Dataset(source, table, piped=content[:])


def load_again(data: Dataset, source: Source) -> Dataset:
    """The same data under other reading options, a simulation with other settings, or other typed rows."""
    return replace(load(source, data.piped), exploration_id=data.exploration_id)


def _load_sample(source: Source) -> Dataset:
    from tui_regress.files.read import read_table

    sample = SAMPLES[sample_source(source.name).name]
    table = read_table(sample_bytes(str(sample.data)))
    if sample.columns:
        chosen = tuple(replace(table.column(in_file), name=shown) for in_file, shown in sample.columns)
        table = replace(table, columns=chosen)
    return Dataset(source, table, permissions=ANYONE)


def _permissions_of(path: str) -> int:
    """Data that not everyone may read is private. A new file may be in another group, so groups are not trusted."""
    try:
        is_public = os.stat(path).st_mode & stat.S_IROTH
    except OSError:
        return OWNER_ONLY
    return ANYONE if is_public else OWNER_ONLY
