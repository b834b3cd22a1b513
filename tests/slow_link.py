"""A throwaway OpenSSH server on loopback, and a relay that makes the way to it slow."""

import getpass
import heapq
import os
import select
import shlex
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from typing import NamedTuple

from tests.terminal_driver import APP, PATIENCE, READY, RIGHT, SOURCE_FOLDER, UP, Terminal

SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}:/usr/sbin:/usr/local/sbin")
LOOPBACK = "127.0.0.1"
PACKET_SIZE = 1400


def _listener():
    return socket.create_server((LOOPBACK, 0))


@contextmanager
def ssh_server(folder):
    """Yields its port, and a function from a port and the app's arguments to the `ssh` command that runs it."""
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    with _listener() as free:
        port = free.getsockname()[1]
    settings = {
        "ListenAddress": f"{LOOPBACK}:{port}",
        "HostKey": folder / "host",
        "AuthorizedKeysFile": folder / "user.pub",
        "AuthenticationMethods": "publickey",
        "StrictModes": "no",
        "PidFile": "none",
    }
    (folder / "sshd_config").write_text("".join(f"{name} {value}\n" for name, value in settings.items()))
    (folder / "known_hosts").write_text(f"throwaway {(folder / 'host.pub').read_text()}")
    if os.geteuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)  # Debian's sshd needs it, and only its service makes it

    def command(through, *arguments):
        options = ["HostKeyAlias=throwaway", f"UserKnownHostsFile={folder / 'known_hosts'}", "IdentitiesOnly=yes"]
        variables = ["LANG=C.UTF-8", f"XDG_STATE_HOME={folder / 'state'}", f"PYTHONPATH={SOURCE_FOLDER}"]
        remote = shlex.join(["env", *variables, *APP, *arguments])
        login = ["-i", str(folder / "user"), "-p", str(through), f"{getpass.getuser()}@{LOOPBACK}"]
        return ["ssh", "-F", "none", "-tt", *(f"-o{option}" for option in options), *login, remote]

    server = subprocess.Popen([SSHD, "-D", "-e", "-f", folder / "sshd_config"], stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + PATIENCE
        while True:
            with suppress(ConnectionRefusedError), socket.create_connection((LOOPBACK, port)):
                break
            assert server.poll() is None and time.monotonic() < deadline, "sshd did not start"
            time.sleep(0.05)
        yield port, command
    finally:
        server.terminate()
        server.wait()


def _relay(listener, port, bits_a_second, round_trip):
    """Carries one connection. Like a real link, it queues whatever is sent faster than it can carry."""
    with listener, listener.accept()[0] as near, socket.create_connection((LOOPBACK, port)) as far, suppress(OSError):
        free_at = {near: 0.0, far: 0.0}  # when the link from each end will have carried all that it holds
        in_transit = []  # a heap by the time of arrival
        for end in (near, far):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        while True:
            until_next_arrival = max(in_transit[0][0] - time.monotonic(), 0) if in_transit else None
            readable, _, _ = select.select([near, far], [], [], until_next_arrival)
            for end in readable:
                data = end.recv(PACKET_SIZE)
                if not data:
                    return
                free_at[end] = max(free_at[end], time.monotonic()) + len(data) * 8 / bits_a_second
                heapq.heappush(in_transit, (free_at[end] + round_trip / 2, end is near, data))
            while in_transit and in_transit[0][0] <= time.monotonic():
                _, is_outward, data = heapq.heappop(in_transit)
                (far if is_outward else near).sendall(data)


def slow_port(port, bits_a_second, round_trip=0.15):
    listener = _listener()
    threading.Thread(target=_relay, args=(listener, port, bits_a_second, round_trip), daemon=True).start()
    return listener.getsockname()[1]


class HeldKey(NamedTuple):
    key: str
    arguments: tuple[str, ...] = ()
    keys_before: str = ""


HELD_KEYS = {
    "slope": HeldKey("w"),
    "drag": HeldKey(UP, keys_before=" "),
    "3D": HeldKey(RIGHT, arguments=("--sample", "plane"), keys_before="4"),
}


def hold(terminal, key, count=90, rate=30):
    """Returns the seconds from the last key to the last byte."""
    start = time.monotonic()
    for number in range(count):
        while (wait := start + number / rate - time.monotonic()) > 0:
            terminal.read(wait)
        terminal.send(key)
    last_key = last_byte = time.monotonic()
    while terminal.read(1.5):
        last_byte = time.monotonic()
    return last_byte - last_key


def screen_after_holding(command, gesture, size, count=90, answers=True):
    with Terminal(command, size, answers) as terminal:
        terminal.sees(READY).settle(0.7).send(HELD_KEYS[gesture].keys_before).settle(0.7)
        return hold(terminal, HELD_KEYS[gesture].key, count), terminal.screen


def report_held_keys(folder, size=(120, 40)):
    print("\nA key held for 3 s at 30 a second, over SSH with a 150 ms round trip: last key to final screen")
    with ssh_server(folder) as (port, command):
        for gesture, held in HELD_KEYS.items():
            arguments = held.arguments
            _, wanted = screen_after_holding([*APP, *arguments], gesture, size)
            for speed, answers in ((1_000_000, True), (256_000, True), (1_000_000, False)):
                lag, screen = screen_after_holding(
                    command(slow_port(port, speed), *arguments), gesture, size, 90, answers
                )
                link = f"{speed // 1000} kbit/s{'' if answers else ', a terminal that never answers'}"
                print(f"  {gesture:6}{lag:5.2f} s, {'no key lost' if screen == wanted else 'KEYS LOST'}: {link}")
