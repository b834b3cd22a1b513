"""A design written as Python or R source, for exported scripts."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tui_regress.formula.naming import combinations
from tui_regress.formula.spec import DesignSpec
from tui_regress.formula.terms import Formula, Term, Variable, formula_text
from tui_regress.formula.writing import PythonWriter, RWriter


@dataclass(frozen=True, kw_only=True)
class PythonDesign:
    imports: list[str]
    definitions: list[str]
    response: str
    offset: str | None
    columns: list[str]  # a numpy expression for each of the spec's names


@dataclass(frozen=True, kw_only=True)
class RDesign:
    setup: list[str]
    formula: str
    needs_all_rows: bool  # whether R learns from rows that the fit leaves out for missing values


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
    writer = RWriter(spec.knowledge, rename, lets_r_learn=True)
    formula = _r_formula(spec.formula, writer)
    return RDesign(setup=writer.setup, formula=formula, needs_all_rows=bool(spec.knowledge))


def _r_formula(formula: Formula, writer: RWriter) -> str:
    response = writer.write(formula.response.tree)

    def variable_source(variable: Variable) -> str:
        source = writer.write(variable.tree)
        return f"I({source})" if variable.needs_brackets else source

    def term_source(term: Term) -> str:
        return term.operator.join(map(variable_source, term.variables))

    # fixest reads ^ among the terms as a power, so it gets them one by one.
    if formula.grouping is not None and not formula.absorbed:
        right = (piece if isinstance(piece, str) else variable_source(piece) for piece in formula.grouping)
        return f"{response} ~ {''.join(right)}"
    terms = [*map(term_source, formula.terms), *map(variable_source, formula.offsets)]
    return formula_text(response, terms, formula.intercept, [term_source(effect) for effect in formula.absorbed])
