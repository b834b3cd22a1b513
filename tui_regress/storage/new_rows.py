"""Reading a file of rows that are to be given predictions."""

from tui_regress.base.records import replace
from tui_regress.data.table import loosely
from tui_regress.files.content import Content
from tui_regress.files.options import ReadOptions
from tui_regress.files.source import Dataset
from tui_regress.regression.effects_as_terms import model_for_scoring
from tui_regress.regression.model import Model
from tui_regress.regression.scoring import check_can_score
from tui_regress.storage.loading import file_source, load


def load_new_rows(model: Model, path: str, content: Content, options: ReadOptions | None = None) -> Dataset:
    """A column that the model has as text is read as text, so that a level such as 007 keeps its name."""
    check_can_score(model)
    options = options or _options_for_values(model.request.data.source.options)
    data = load(file_source(path, options), content)
    fitted = (model.data.table.column(name) for name in model_for_scoring(model).formula.predictors)
    text_names = {loosely(column.name) for column in fitted if column.kind == "text"}
    misread = tuple(
        each.name for each in data.table.columns if each.kind != "text" and loosely(each.name) in text_names
    )
    if not misread:
        return data
    return load(file_source(path, replace(options, text=(*options.text, *misread))), content)


def _options_for_values(options: ReadOptions) -> ReadOptions:
    """Those that say what cells mean. The others are about the layout of one file."""
    return ReadOptions(
        decimal=options.decimal,
        dates=options.dates,
        missing=options.missing,
        literal=options.literal,
        zero=options.zero,
        century=options.century,
        times=options.times,
    )
