"""Real databases, which load a frame or a file in the ordinary way and run a model's SQL on it."""

import os
import re
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
import pandas as pd
import psycopg
import pytest


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def as_text(path, separator):
    return pd.read_csv(path, sep=separator, dtype=str, keep_default_na=False)


def fetched(cursor):
    return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description])


class DuckDB:
    dialect, Error = "duckdb", duckdb.Error

    def __init__(self):
        self.connection = duckdb.connect(config={"threads": 1})

    def load(self, frame, name="people"):
        self.connection.register(name, frame)

    def load_file(self, path, is_typed, separator=","):
        rows = self.connection.read_csv(str(path), sep=separator, header=True, all_varchar=not is_typed)
        self.load(rows.to_arrow_table())

    def query(self, sql):
        return self.connection.execute(sql).df()


class SQLite:
    dialect, Error = "sqlite", sqlite3.Error

    def __init__(self):
        self.connection = sqlite3.connect(":memory:")

    def load(self, frame, name="people"):
        frame.to_sql(name, self.connection, index=False, if_exists="replace")

    def load_file(self, path, is_typed, separator=","):
        self.load(pd.read_csv(path, sep=separator) if is_typed else as_text(path, separator))

    def query(self, sql):
        return fetched(self.connection.execute(sql))


class PostgreSQL:
    dialect, Error = "postgres", psycopg.Error

    def __init__(self, port):
        self.connection = psycopg.connect(host="127.0.0.1", port=port, user="tests", dbname="postgres", autocommit=True)

    def _create(self, name, columns):
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(name)}")
        self.connection.execute(f"CREATE TEMPORARY TABLE {quoted(name)} ({', '.join(columns)})")

    def load(self, frame, name="people"):
        types = {"float64": "double precision", "float32": "real", "int64": "bigint", "bool": "boolean"}
        self._create(name, [f"{quoted(column)} {types.get(str(frame[column].dtype), 'text')}" for column in frame])
        with self.connection.cursor().copy(f"COPY {quoted(name)} FROM STDIN") as copy:
            for row in frame.astype(object).where(frame.notna(), None).itertuples(index=False):
                copy.write_row(row)

    def load_file(self, path, is_typed, separator=","):
        """Plain names go without quotes. A typed column gets the first type that takes all its cells."""
        names = [name if re.fullmatch(r"\w+", name) else quoted(name) for name in as_text(path, separator)]
        self._create("people", [f"{name} text" for name in names])
        with self.connection.cursor().copy(
            f"COPY people FROM STDIN (FORMAT csv, HEADER, DELIMITER '{separator}')"
        ) as copy:
            copy.write(path.read_bytes())
        for name in names if is_typed else ():
            for kind in "bigint", "double precision", "boolean":
                try:
                    self.connection.execute(f"ALTER TABLE people ALTER {name} TYPE {kind} USING {name}::{kind}")
                    break
                except psycopg.DataError:
                    continue

    def query(self, sql):
        return fetched(self.connection.execute(sql))


@pytest.fixture(scope="session")
def postgres_port():
    """A server of our own, in a temporary folder. Its locale is C, which knows the case of no letters but A to Z."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres")), *filter(None, [shutil.which("postgres")])]
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with tempfile.TemporaryDirectory() as folder, running(Path(found[0]).resolve().parent, folder) as port:
        yield port


@contextmanager
def running(programs, folder):
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)

    def run(program, *words):
        subprocess.run([programs / program, "-D", folder, *words], user=user, cwd="/", check=True, timeout=120)

    with closing(socket.create_server(("127.0.0.1", 0))) as free:
        port = free.getsockname()[1]
    run("initdb", "--username=tests", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
    options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
    run("pg_ctl", "-o", options, "-l", f"{folder}/log", "start")
    try:
        yield port
    finally:
        run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def postgres(postgres_port):
    database = PostgreSQL(postgres_port)
    with closing(database.connection):
        yield database


@pytest.fixture(params=["duckdb", "sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def database(request):
    if request.param == "postgres":
        yield request.getfixturevalue("postgres")
        return
    database = DuckDB() if request.param == "duckdb" else SQLite()
    with closing(database.connection):
        yield database
