"""An exploration with any field changed, or whose data has changed, is refused in one line, or can be used."""

import json
import random
from pathlib import Path

import msgspec
import numpy as np
import polars as pl
import pytest

from tests.driving import Player
from tests.random_use.seeds import seeds
from tests.random_use.user import RandomUser
from tests.report.mixes import mixed_state
from tests.report.test_model_options import export
from tests.states import from_file, from_sample
from tui_regress.base.errors import InputError
from tui_regress.commands.table import COMMANDS
from tui_regress.storage.saved import decode, encode

EDITS = "1 i x . space up*3 right space a up space w b g N N + 6 space 2 tab right 1"
NUMBERS = [0, 1, -1, 2, 3, 7, 99, 161, 360, -360, 10**9, 10**30]
TEXTS = ["", "x", "y", "arm", "row", "firm", "Rows", "Data", "y ~ 1", "y ~ arm", "x > 0", "hc3", "\ud800", "\0\x1b[2J"]
ODD_VALUES = {
    bool: [True, False],
    int: NUMBERS,
    float: [*NUMBERS, 0.5, -1e308, 1e308, 1e150, 5e-324],
    str: TEXTS,
}
FILLINGS = [None, [], {}, 1, 2.5, True, "x", ["x"], ["arm", 1], ["x", True], [["arm", 7.5]], [["x", 1e308]], [200]]


def worked_on(seed):
    if seed % 4 == 1:
        return Player(from_sample()).press(EDITS).state
    if seed % 4 == 2:
        player = Player().press("O").key("paste new table").key("enter").enter("x,y")
        return player.key("paste Ada 1 2\nAl 2 5\n3 4\n7 7\n9 8").press(f"escape {EDITS} escape").state
    return Player(mixed_state(seed, with_retyped_cells=True)).press(EDITS).state


def with_every_field(value):
    """As JSON has it, but with the fields that are at their defaults too."""
    if isinstance(value, msgspec.Struct) and not value.__struct_config__.array_like:
        return {name: with_every_field(field) for name, field in msgspec.structs.asdict(value).items()}
    if isinstance(value, tuple):
        return [with_every_field(each) for each in value]
    return msgspec.to_builtins(value)


def places_in(value):
    """Each is a list or a record, and a key of it. Long lists count for no more than short ones."""
    keys = list(value) if isinstance(value, dict) else range(min(len(value), 3))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


def change_a_field(fields, chance):
    holder, key = chance.choice(list(places_in(fields)))
    of_same_type = ODD_VALUES.get(type(holder[key]))
    holder[key] = chance.choice(of_same_type if of_same_type and chance.random() < 0.9 else FILLINGS)


def change_the_data(chance):
    table = pl.read_csv("panel.csv")
    name = chance.choice(table.columns)
    changed = chance.choice(
        [
            table.drop(name),
            table.rename({name: "other"}),
            table.reverse(),
            table.head(chance.choice([0, 1, 50])),
            pl.concat([table, table.head(5)]),
            table.with_columns(table[chance.choice(table.columns)].alias(name)),
            table.with_columns(pl.col("arm").replace("drug", "tonic")),
        ]
    )
    changed.write_csv("panel.csv")


def assert_refused_or_usable(chance):
    try:
        player = Player(from_file("work.json"))
    except InputError as error:
        assert "\n" not in str(error)
        return
    for page in ["", *"1234567"]:
        assert "\x1b" not in player.press(page).screen
    with np.errstate(all="ignore"):
        assert export("text", player.state)
    user = RandomUser(player, chance)
    for command in chance.choices(COMMANDS, k=6):
        user.run(command)
        assert "\x1b" not in player.screen
    assert decode(encode(player.state), Path("work.json"))


@pytest.mark.parametrize("seed", seeds(24))
def test_changed_fields(seed):
    chance = random.Random(seed)
    fields = with_every_field(decode(encode(worked_on(seed)), Path("work.json")))
    for _ in range(chance.choice([1, 2, 3])):
        change_a_field(fields, chance)
    Path("work.json").write_text(json.dumps(fields))
    assert_refused_or_usable(chance)


@pytest.mark.parametrize("seed", seeds(6))
def test_changed_data(seed):
    chance = random.Random(seed)
    Path("work.json").write_bytes(encode(worked_on(4 * seed)))
    change_the_data(chance)
    assert_refused_or_usable(chance)
