import os

import pytest

from tests.slow_link import HELD_KEYS, SSHD, screen_after_holding, slow_port, ssh_server
from tests.terminal_driver import APP, UP, Terminal

pytestmark = pytest.mark.skipif(not SSHD and not os.environ.get("CI"), reason="sshd is not installed")


def test_keys_resize_a_dropped_connection_and_resuming(tmp_path):
    def kept():
        return "".join(path.read_text() for path in (tmp_path / "state" / "tui-regress").glob("*.json"))

    with ssh_server(tmp_path) as (port, command):
        with Terminal(command(port, "--sample", "duncan")) as terminal:
            terminal.sees("q quit").send(f"ix. {UP} ").sees("1 moved").resize(120, 40)
            before = terminal.send("3").sees("Normal Q-Q").settle().screen
            terminal.process.kill()
            terminal.until(lambda: '"page": "Check"' in kept(), "the work kept")
        with Terminal(command(port, "--resume"), size=(120, 40)) as terminal:
            after = terminal.sees("Normal Q-Q").settle().screen
            # The last line differs: it offers undo only where there is a history.
            assert after.splitlines()[:-1] == before.splitlines()[:-1]
            assert terminal.send("\x1a").sees("no shell to suspend to").send("q").ends() == 0


@pytest.mark.parametrize("gesture", ["drag", "3D"])
def test_no_key_is_lost_on_a_slow_link(gesture, tmp_path):
    arguments = HELD_KEYS[gesture].arguments
    with ssh_server(tmp_path) as (port, command):
        _, screen = screen_after_holding(command(slow_port(port, 256_000), *arguments), gesture, (100, 30), 30)
    assert screen == screen_after_holding([*APP, *arguments], gesture, (100, 30), 30)[1]
