"""A design written as Python or R source, for exported scripts."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from tui_regress.formula.naming import combinations
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Term, Variable, formula_text
from tui_regress.formula.writing import PythonWriter, RWriter

# R stops at a factor with one level, as a filter can leave it, unless it comes with contrasts.
_R_ONE_LEVEL = "one_level <- function(x) structure(factor(rep(1, length(x))), contrasts = matrix(1))"


class PythonDesign(Struct, frozen=True, kw_only=True):
    imports: list[str]
    definitions: list[str]
    response: str
    offset: str | None
    columns: list[str]  # a numpy expression for each of the spec's names


class RDesign(Struct, frozen=True, kw_only=True):
    setup: list[str]
    formula: str
    needs_all_rows: bool  # whether R must also get the incomplete rows, to compute the same means, knots or breaks


def python_design(spec: DesignSpec, column: Callable[[str], str]) -> PythonDesign:
    """`column(name)` is the source of a column's values. Only the rows in the fit are needed."""
    formula = spec.formula
    writer = PythonWriter(spec.knowledge, column)
    response = writer.write(formula.response.tree)
    offsets = [writer.write(offset.tree) for offset in formula.offsets]
    columns = [f"np.ones(len({column(formula.columns[0])}))"] if formula.intercept else []
    for term in spec.coded_terms:
        columns += combinations([coding.python_columns(writer) for coding in term], " * ")
    return PythonDesign(
        imports=writer.imports,
        definitions=writer.definitions,
        response=response,
        offset=f"({' + '.join(offsets)})" if offsets else None,
        columns=columns,
    )


def r_design(spec: DesignSpec, rename: Mapping[str, str]) -> RDesign:
    """For a data frame in which text columns are factors and dates are days. `rename` gives some columns' names."""
    # lm() computes means, knots and breaks before it drops incomplete rows. For fixest they are written as numbers.
    lets_r_learn = not spec.formula.absorbed
    writer = RWriter(spec.knowledge, rename, lets_r_learn=lets_r_learn)
    formula = _r_formula(spec, writer)
    setup = writer.setup
    if any(len(levels) == 1 for levels in spec.levels.values()):
        setup.append(_R_ONE_LEVEL)
    return RDesign(setup=setup, formula=formula, needs_all_rows=lets_r_learn and bool(spec.knowledge))


def _r_formula(spec: DesignSpec, writer: RWriter) -> str:
    formula = spec.formula
    response = writer.write(formula.response.tree)

    def variable_source(variable: Variable) -> str:
        source = writer.write(variable.tree)
        used_levels = spec.levels.get(variable.label, ())  # none for a number
        if len(used_levels) == 1:
            return f"one_level({source})"
        if formula.absorbed and used_levels and _fixest_would_misread(variable, source, len(used_levels)):
            return f"factor({source})"
        return f"I({source})" if variable.needs_brackets else source

    def term_source(term: Term) -> str:
        return term.operator.join(map(variable_source, term.variables))

    # lm() gets the terms as they were typed, such as (a + b)^2. fixest reads that ^ as a power, so it gets each term.
    if formula.grouping is not None and not formula.absorbed:
        right = (piece if isinstance(piece, str) else variable_source(piece) for piece in formula.grouping)
        return f"{response} ~ {''.join(right)}"
    terms = [*map(term_source, formula.terms), *map(variable_source, formula.offsets)]
    effects = ["^".join(writer.write(each.tree) for each in effect.variables) for effect in formula.absorbed]
    return formula_text(response, terms, formula.intercept, effects)


def _fixest_would_misread(category: Variable, source: str, used_level_count: int) -> bool:
    """It keeps the levels that have no rows, and takes a category made from numbers for its levels' positions."""
    has_unused_levels = used_level_count < (category.tree.levels.count() or 0)
    return has_unused_levels or not (category.is_bare or source.startswith("factor("))
