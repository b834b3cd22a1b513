"""A program in a real pseudo-terminal, and the screen that its output adds up to."""

import fcntl
import os
import pty
import select
import shlex
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte

APP = [sys.executable, "-m", "tui_regress"]
UP = "\x1b[A"
DOWN = "\x1b[B"
RIGHT = "\x1b[C"
LEFT = "\x1b[D"
ESCAPE = "\x1b"
CTRL_C = "\x03"
CTRL_Z = "\x1a"
READY = "q quit"
SOURCE_FOLDER = str(Path(__file__).parents[1])
PATIENCE = 20  # seconds; reached only by a failing test
# The path makes a test run the code beside it, whatever is installed.
_SETTINGS = {"TERM": "xterm-256color", "LANG": "C.UTF-8", "PYTHONPATH": SOURCE_FOLDER}
_UNSET = ("COLORTERM", "NO_COLOR", "FORCE_COLOR", "COLUMNS", "LINES", "LC_ALL", "LC_CTYPE", "PYTHONUTF8", "STY", "TMUX")


def environment(**changes):
    inherited = {name: value for name, value in os.environ.items() if name not in _UNSET}
    return {name: value for name, value in (inherited | _SETTINGS | changes).items() if value is not None}


def shell(script, **settings):
    """`APP` in the script stands for the command that runs the app."""
    return Terminal(["bash", "-c", script.replace("APP", shlex.join(APP))], **settings)


def autosaved_files(tmp_path):
    return list((tmp_path / "state" / "tui-regress").glob("*.json"))


def resumed_report():
    command = [*APP, "--resume"]
    return subprocess.run(command, stdin=subprocess.DEVNULL, env=environment(), capture_output=True, text=True).stdout


class Terminal:
    def __init__(self, command=APP, size=(80, 24), answers=True, **env):
        """A terminal that `answers` says where its cursor is when asked, as real ones do."""
        self.output = b""
        self.emulator = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.emulator)
        self.fd, self.tty = pty.openpty()
        if answers:
            self.emulator.write_process_input = self.send
        self.resize(*size)
        self.process = subprocess.Popen(
            command,
            stdin=self.tty,
            stdout=self.tty,
            stderr=self.tty,
            env=environment(**env),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.hang_up()
        self.process.wait()

    def hang_up(self):
        for descriptor in filter(None, (self.fd, self.tty)):
            os.close(descriptor)
        self.fd = self.tty = None

    @property
    def screen(self):
        return "\n".join(self.emulator.display)

    @property
    def is_restored(self):
        echoes = termios.tcgetattr(self.fd)[3] & termios.ECHO
        later = self.output.rfind
        return bool(echoes) and later(b"\x1b[?1049l") > later(b"\x1b[?1049h") and not self.emulator.cursor.hidden

    @property
    def last_words(self):
        """What was printed after the app gave the screen back."""
        return self.output.rpartition(b"\x1b[?1049l")[2].decode()

    def resize(self, columns, lines):
        self.emulator.resize(lines, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("HHHH", lines, columns, 0, 0))

    def send(self, keys):
        os.write(self.fd, keys if isinstance(keys, bytes) else keys.encode())
        return self

    def read(self, seconds):
        """Returns whether anything came."""
        if not select.select([self.fd], [], [], max(seconds, 0))[0]:
            return False
        chunk = os.read(self.fd, 1 << 16)
        self.output += chunk
        self._stream.feed(chunk)
        return True

    def settle(self, quiet=0.3):
        while self.read(quiet):
            pass
        return self

    def until(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"never saw {what}:\n{self.screen}"
            self.read(0.05)
        return self

    def sees(self, text):
        return self.until(lambda: text in self.screen, repr(text))

    def ends(self):
        """Returns the exit status."""
        self.until(lambda: self.process.poll() is not None, "the end").settle(0.05)
        return self.process.returncode
