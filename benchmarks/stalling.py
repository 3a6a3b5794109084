"""The launcher, but one commit hangs, so that it can be killed there. Arguments: PORT before|after NTH"""

import asyncio
import sys
from itertools import count

import aiosqlite

from benchmarks.launcher import launch

STALLED = "Stalled"


def stall(when: str, nth: int) -> None:
    commit, commits = aiosqlite.Connection.commit, count(1)

    async def stalling_commit(connection: aiosqlite.Connection) -> None:
        chosen = next(commits) == nth
        if not chosen or when == "after":
            await commit(connection)
        if chosen:
            print(STALLED, flush=True)
            await asyncio.Event().wait()

    aiosqlite.Connection.commit = stalling_commit  # type: ignore[method-assign, assignment]


if __name__ == "__main__":
    stall(sys.argv[2], int(sys.argv[3]))
    sys.exit(launch(int(sys.argv[1])))
