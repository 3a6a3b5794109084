"""Background work that is kept alive, logged if it fails, and stopped with the bot."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Hashable
from typing import Any
from weakref import WeakValueDictionary

import discord

log = logging.getLogger(__name__)
Job = Callable[[], Coroutine[Any, Any, None]]


def now() -> float:
    """The one clock. It is discord.py's, which the local table can wind forward."""
    return discord.utils.utcnow().timestamp()


class Background:
    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[None]] = set()
        self._timers: dict[Hashable, asyncio.TimerHandle] = {}
        self._stopped = False

    def start(self, job: Job) -> None:
        if not self._stopped:
            task = asyncio.create_task(job())
            self._tasks.add(task)
            task.add_done_callback(self._finished)

    def later(self, key: Hashable, seconds: float, job: Job) -> None:
        """In place of whatever was waiting under this key."""
        self.cancel(key)
        if not self._stopped:
            self._timers[key] = asyncio.get_running_loop().call_later(max(0, seconds), self._ring, key, job)

    def cancel(self, key: Hashable) -> None:
        if timer := self._timers.pop(key, None):
            timer.cancel()

    async def stop(self, grace: float = 0) -> None:
        self._stopped = True
        for key in list(self._timers):
            self.cancel(key)
        if self._tasks and grace:
            await asyncio.wait(self._tasks, timeout=grace)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _ring(self, key: Hashable, job: Job) -> None:
        del self._timers[key]
        self.start(job)

    def _finished(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)


class Locks:
    """A lock for each key, which exists only while somebody holds it or waits for it."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    def __call__(self, key: Hashable) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())
