"""What a command is, and the three ways to declare one: a single key, a family of keys, and the arrows."""

from collections.abc import Callable
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct

from tui_regress.commands.direction import DOWN, LEFT, RIGHT, UP, Direction
from tui_regress.commands.scopes import Mode, Scope
from tui_regress.state.state import Action, State

T = TypeVar("T")

ANYWHERE = (Mode.ALWAYS,)

_Condition = Callable[[State], bool]

_ARROWS = {"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT}
_VIM_KEYS = {"up": "k", "down": "j", "left": "h", "right": "l"}


class Binding(NamedTuple):
    key: str
    title: str  # in the palette
    run: Action
    alias: str | None = None  # another key that does the same

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.key,) if self.alias is None else (self.key, self.alias)


class Command(Struct, frozen=True, kw_only=True):
    """One line of the help: a key, or a few related keys."""

    scopes: tuple[Scope, ...]  # the palette goes to the first, if none is active
    bindings: tuple[Binding, ...]
    summary: str
    keys_shown: tuple[str, ...]
    aliases_shown: tuple[str, ...] = ()
    hint: str = ""  # its label on the bottom line
    hint_if: _Condition | None = None  # where given, the bottom line offers it only while this holds
    in_palette: bool = True
    needs_focus: bool = False  # it acts on a pane's cursor, so the palette offers it only in that pane


class Variant(NamedTuple, Generic[T]):
    """One key of a family."""

    key: str
    word: str  # fills the gap in the family's title
    argument: T
    alias: str | None = None


def single(
    key: str,
    run: Action,
    *,
    title: str,
    scopes: tuple[Scope, ...] = ANYWHERE,
    hint: str = "",
    hint_if: _Condition | None = None,
    alias: str | None = None,
    in_palette: bool = True,
    needs_focus: bool = False,
) -> Command:
    return Command(
        scopes=scopes,
        bindings=(Binding(key=key, title=title, run=run, alias=alias),),
        summary=title,
        keys_shown=(key,),
        aliases_shown=() if alias is None else (alias,),
        hint=hint,
        hint_if=hint_if,
        in_palette=in_palette,
        needs_focus=needs_focus,
    )


def family(
    variants: tuple[Variant[T], ...],
    run: Callable[[State, T], State],
    *,
    title: str,
    scopes: tuple[Scope, ...] = ANYWHERE,
    hint: str = "",
    hint_if: _Condition | None = None,
) -> Command:
    """Keys that call one function, each with its own argument. `title` has a `{}` for each key's word."""
    bindings = tuple(
        Binding(
            key=variant.key,
            title=_capitalised(title.format(variant.word)),
            run=_with_argument(run, variant.argument),
            alias=variant.alias,
        )
        for variant in variants
    )
    all_words = " / ".join(variant.word for variant in variants)
    return Command(
        scopes=scopes,
        bindings=bindings,
        summary=_capitalised(title.format(all_words)),
        keys_shown=tuple(variant.key for variant in variants),
        aliases_shown=tuple(variant.alias for variant in variants if variant.alias),
        hint=hint,
        hint_if=hint_if,
    )


def arrows(
    run: Callable[[State, Direction], State],
    *,
    title: str,
    scopes: tuple[Scope, ...],
    hint: str = "",
    hint_if: _Condition | None = None,
    modifier: str = "",
) -> Command:
    """`modifier` is a prefix such as "shift+". Without one, h, j, k and l work too."""
    bindings = tuple(
        Binding(
            key=modifier + name,
            title=title,
            run=_with_argument(run, direction),
            alias=None if modifier else _VIM_KEYS[name],
        )
        for name, direction in _ARROWS.items()
    )
    return Command(
        scopes=scopes,
        bindings=bindings,
        summary=title,
        keys_shown=(f"{modifier}arrows",),
        hint=hint,
        hint_if=hint_if,
        in_palette=False,
    )


def _with_argument(run: Callable[[State, T], State], argument: T) -> Action:
    return lambda state: run(state, argument)


def _capitalised(text: str) -> str:
    """`str.capitalize` would also put the other letters in lower case."""
    return text[0].upper() + text[1:]
