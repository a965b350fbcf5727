"""Throwaway PostgreSQL and MariaDB servers on loopback, and their own command-line clients."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

from tests.browser.driver import free_port


class Server:
    def __init__(self, dialect, client):
        self.dialect, self._client = dialect, client

    def ask(self, sql):
        """The lines of the answer."""
        env = {
            key: value for key, value in os.environ.items() if not key.startswith(("PG", "MYSQL"))
        }
        done = subprocess.run(self._client, input=sql.encode(), capture_output=True, env=env)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        return done.stdout.decode().splitlines()

    def load(self, table, frame, types, *, quoted=True):
        """With a column `n` of row numbers. Text goes in as hex, so the rule's quoting plays no part."""
        mark = ('"' if self.dialect == "postgres" else "`") * quoted
        names = [mark + name.replace(mark, 2 * mark) + mark for name in frame]
        columns = ", ".join(f"{name} {kind}" for name, kind in zip(names, types, strict=True))
        rows = (
            f"({n}, {', '.join(map(self._cell, cells, types))})"
            for n, cells in enumerate(frame.itertuples(index=False))
        )
        self.ask(
            f"CREATE TABLE {table} (n INT, {columns}); INSERT INTO {table} VALUES {', '.join(rows)};"
        )

    def run(self, rule, table):
        return self.ask(f"SELECT {rule} FROM {table} ORDER BY n;")

    def _cell(self, value, kind):
        if pd.isna(value):
            return "NULL"
        if isinstance(value, pd.Timestamp):
            is_zone_lost = value.tz and self.dialect == "mysql"
            return f"'{value.tz_convert(None) if is_zone_lost else value}'"
        if not isinstance(value, str):
            return str(value)
        if self.dialect == "postgres":
            return f"CAST(convert_from('\\x{value.encode().hex()}', 'UTF8') AS {kind})"
        return f"_utf8mb4 x'{value.encode().hex()}'"


@contextmanager
def postgres():
    """In the locale C, and in another zone than the data."""
    folders = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    initdb, server, client = (_program(name, folders) for name in ("initdb", "postgres", "psql"))
    user = "postgres" if os.name == "posix" and os.getuid() == 0 else None  # it refuses root
    # That user may have no way into a temporary folder of root's own.
    with tempfile.TemporaryDirectory(dir="/tmp" if user else None) as folder:
        if user:
            shutil.chown(folder, user)
        data, port = f"{folder}/data", str(free_port())
        options = ["--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run(
            [initdb, *options, data], user=user, cwd=folder, check=True, capture_output=True
        )
        start = [server, "-D", data, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        start += ["-c", "timezone=America/Los_Angeles", "-c", "jit=off"]
        address = f"host=127.0.0.1 port={port} user=test dbname=postgres client_encoding=UTF8"
        found = Server("postgres", [client, "-XqAt", "-v", "ON_ERROR_STOP=1", address])
        with _running(start, folder, found, signal.SIGINT, user):
            yield found


@contextmanager
def mariadb():
    """With the usual collation, which ignores case and accents."""
    server, client = (_program(name, ["/usr/sbin"]) for name in ("mariadbd", "mariadb"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data/test").mkdir(parents=True)
        port = free_port()
        start = [server, "--no-defaults", f"--datadir={folder}/data", f"--socket={folder}/socket"]
        start += ["--bind-address=127.0.0.1", f"--port={port}", "--skip-grant-tables"]
        start += [
            "--skip-innodb",
            "--default-storage-engine=MyISAM",
            "--character-set-server=utf8mb4",
        ]
        start += ["--user=root"] if os.name == "posix" and os.getuid() == 0 else []
        ask = [client, "--no-defaults", "--protocol=tcp", "--host=127.0.0.1", f"--port={port}"]
        ask += [
            "--default-character-set=utf8mb4",
            "--batch",
            "--raw",
            "--skip-column-names",
            "test",
        ]
        found = Server("mysql", ask)
        with _running(start, folder, found, signal.SIGTERM):
            yield found


def _program(name, folders):
    found = shutil.which(name, path=os.pathsep.join([*folders, os.environ.get("PATH", "")]))
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            f"the program {name} is not installed"
        )
    return found


@contextmanager
def _running(command, folder, server, stop, user=None):
    log = Path(folder, "log")
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=folder, user=user, stdout=output, stderr=output)
    try:
        for _ in range(600):
            assert process.poll() is None, log.read_text()
            try:
                server.ask("SELECT 1")
                break
            except RuntimeError:
                time.sleep(0.1)
        yield
    finally:
        process.send_signal(stop)
        process.wait()
