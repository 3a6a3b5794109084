"""The database for several processes."""

import re
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any, Self

import asyncpg

from bot.store.database import TABLES, Conflict, Database, Row, StorageError, check_current, migrations_after

_MIGRATION_LOCK = 0x43524F5353  # any number that every process agrees on
_FAILURES = (
    asyncpg.PostgresError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
    OSError,
    TimeoutError,
)


class Postgres(Database):
    def __init__(self, pool: Any) -> None:
        super().__init__()
        self._pool = pool

    @classmethod
    async def open(cls, url: str, *, to_copy: bool = False) -> Self:
        pool = asyncpg.create_pool(url, min_size=1, max_size=5, timeout=10, command_timeout=30)
        try:
            await pool
            await _migrate(pool, to_copy=to_copy)
        except StorageError:
            await pool.close()
            raise
        except (*_FAILURES, ValueError) as error:
            # A malformed URL is quoted in its error, password and all.
            cause = "the URL is malformed" if isinstance(error, ValueError) else str(error) or "no answer"
            raise StorageError(
                f"Cannot use PostgreSQL: {cause}. Check DATABASE_URL and the server."
            ) from None
        return cls(pool)

    async def fetch(self, sql: str, *values: object) -> Sequence[Row]:
        with _our_errors():
            return [tuple(row) for row in await self._pool.fetch(_numbered(sql), *values)]

    async def dump(self) -> AsyncIterator[tuple[str, list[str], list[Row]]]:
        with _our_errors():
            async with (
                self._pool.acquire() as connection,
                connection.transaction(isolation="repeatable_read"),
            ):
                for table in TABLES:
                    cursor = await connection.cursor(f"SELECT * FROM {table}")
                    while rows := await cursor.fetch(500):
                        yield table, list(rows[0].keys()), [tuple(row) for row in rows]

    async def _transact(self, batch: AsyncIterator[tuple[str, list[Row]]]) -> None:
        with _our_errors():
            async with self._pool.acquire() as connection, connection.transaction():
                async for sql, rows in batch:
                    await connection.executemany(_numbered(sql), rows)

    async def _disconnect(self) -> None:
        await self._pool.close()


async def _migrate(pool: Any, *, to_copy: bool) -> None:
    async with pool.acquire() as connection, connection.transaction():
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATION_LOCK)
        await connection.execute("CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)")
        version = await connection.fetchval("SELECT coalesce(max(version), 0) FROM migrations")
        if to_copy:
            check_current(version)
        for number, script in migrations_after(version):
            await connection.execute(script.replace(" BLOB", " BYTEA"))
            await connection.execute("INSERT INTO migrations VALUES ($1)", number)


@cache
def _numbered(sql: str) -> str:
    numbers = count(1)
    return re.sub(r"\?", lambda _: f"${next(numbers)}", sql)


@contextmanager
def _our_errors() -> Iterator[None]:
    # Only the first line is kept: the rest can quote a whole row, with its seed.
    try:
        yield
    except (asyncpg.IntegrityConstraintViolationError, asyncpg.DeadlockDetectedError) as error:
        raise Conflict(str(error).partition("\n")[0]) from None
    except asyncpg.DataError as error:  # the fault of one statement, not of the storage
        raise ValueError(type(error).__name__) from None
    except _FAILURES as error:
        raise StorageError(f"PostgreSQL: {str(error) or 'no answer'}".partition("\n")[0]) from None
