import os
import secrets
from contextlib import aclosing
from urllib.parse import urlsplit

import asyncpg
import pytest

from bot.store.urls import open_database


@pytest.fixture
async def postgres_url():
    """A new database on the server that CROSSGUARD_TEST_POSTGRES names."""
    if not (server := os.environ.get("CROSSGUARD_TEST_POSTGRES")):
        pytest.skip("CROSSGUARD_TEST_POSTGRES is not set")
    name, parts = f"crossguard_{secrets.token_hex(8)}", urlsplit(server)
    admin = await asyncpg.connect(server)
    await admin.execute(f"CREATE DATABASE {name}")
    yield f"postgresql://{parts.netloc}/{name}?{parts.query}"
    await admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    await admin.close()


@pytest.fixture
def sqlite_url(tmp_path):
    return str(tmp_path / "crossguard.db")


@pytest.fixture(params=["sqlite", "postgres"])
def url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
async def db(url):
    async with aclosing(await open_database(url)) as db:
        yield db
