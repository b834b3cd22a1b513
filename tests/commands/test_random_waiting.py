"""With all cached work in the background, as for large data, random keys lead where they do with none."""

import random

import pytest

from tests.driving import Player
from tests.live import Live
from tests.random_use.seeds import seeds
from tests.random_use.starts import odd_data, real_data
from tests.random_use.user import RandomUser
from tui_regress.commands.table import COMMANDS

# These end the program, meet the files that the first player has written, or depend on the time between keys.
KEYS_LEFT_OUT = ("q", "ctrl+z", "s", "e", "O", "Q", "J", ":", "u", "U")
USED_COMMANDS = [command for command in COMMANDS if command.bindings[0].key not in KEYS_LEFT_OUT]


class PlayerWithTwin(Player):
    """The twin gets each key too, and draws its frames while it waits."""

    def __init__(self, state):
        super().__init__(state)
        self.twin = Live(self.state).settle()

    def key(self, key, gap=1.0):
        if not self.state.dialog and key in KEYS_LEFT_OUT:
            return self
        super().key(key)
        self.twin.turn(key).settle()
        assert self.twin.state.request.recipe == self.request.recipe
        assert (self.twin.state.dialog is None) == (self.state.dialog is None)
        return self


@pytest.mark.parametrize("seed", seeds(4))
def test_waiting_changes_nothing(seed, monkeypatch):
    monkeypatch.setattr("tui_regress.base.cache.LARGE_CELL_COUNT", -1)
    monkeypatch.setattr("tui_regress.base.background._FRAME_PATIENCE", 0.0)
    chance = random.Random(seed)
    player = PlayerWithTwin(real_data(seed) if seed % 2 else odd_data(seed // 2))
    user = RandomUser(player, chance)
    for command in chance.choices(USED_COMMANDS, k=15):
        user.run(command)
        assert player.twin.screen.splitlines()[:-1] == player.lines[:-1]
