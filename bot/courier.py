"""Carries committed posts from the outbox to Discord, in order, until Discord has them."""

import logging
from collections.abc import Awaitable, Callable
from functools import partial

import discord
from msgspec import DecodeError, json

from bot import wire
from bot.render.message import Message
from bot.store import fights, outbox
from bot.store.database import Database
from bot.store.outbox import Letter, Outbox
from bot.tasks import Background, now

log = logging.getLogger(__name__)
FIRST_RETRY = 6.0  # seconds; discord.py has already tried a few times
LAST_RETRY = 60.0  # well inside the few minutes for which Discord remembers a nonce
_UNSHOWABLE = Message("Discord would not accept a result as it was written. Read it with /combat log.")
_LOCKED = (wire.THREAD_LOCKED, wire.THREAD_ARCHIVED)  # a post reopens a thread that is only archived
_MESSAGE = json.Decoder(Message)

Witness = Callable[[str], Awaitable[None]]


class Courier:
    def __init__(
        self,
        client: discord.Client,
        db: Database,
        background: Background,
        *,
        delivered: Callable[[int], Awaitable[None]],
        locked_out: Callable[[int], Awaitable[None]],
    ) -> None:
        """`delivered` hears of a channel when nothing more waits for it; `locked_out`, of a locked thread."""
        self._client = client
        self._db = db
        self._outbox = Outbox(db)
        self._background = background
        self._delivered = delivered
        self._locked_out = locked_out
        self._again: dict[int, bool] = {}  # the channels being served, and whether more has come since
        self._delays: dict[int, float] = {}
        self._witnesses: dict[int, Witness] = {}
        self._sent: set[str] = set()  # nonces that Discord has confirmed, until the outbox knows it too
        self.refused: dict[int, str] = {}  # channel: why. Only a user's next command tries it again.

    def busy(self, channel_id: int) -> bool:
        """Whether a result is still on its way there."""
        return channel_id in self._again or channel_id in self._delays or channel_id in self.refused

    def wake(self, channel_id: int, witness: Witness | None = None) -> None:
        """A `witness` is a user who is there, and is told if Discord refuses."""
        if witness:
            self.refused.pop(channel_id, None)
        if channel_id in self.refused:
            return
        if witness:
            self._witnesses[channel_id] = witness
        serving = channel_id in self._again
        self._again[channel_id] = True
        if not serving:
            self._background.cancel(("retry", channel_id))
            self._background.start(partial(self._serve, channel_id))

    async def waiting(self, channel_id: int) -> list[Message]:
        return [_read(letter) for letter in await self._outbox.waiting(channel_id)]

    async def give_up(self, channel_id: int) -> None:
        """The channel is gone. Its fight ends, and its log stays."""
        await self._db.commit(fights.close(channel_id, now()), outbox.discard(channel_id))
        self.refused.pop(channel_id, None)

    async def _serve(self, channel_id: int) -> None:
        try:
            try:
                await self._drain(channel_id)
            finally:
                # Before anything more is awaited, or a `wake` in the meantime would be lost.
                del self._again[channel_id]
                witness = self._witnesses.pop(channel_id, None)
        except Exception as error:
            await self._set_back(channel_id, error, witness)
        else:
            self._delays.pop(channel_id, None)
            await self._delivered(channel_id)

    async def _drain(self, channel_id: int) -> None:
        while self._again[channel_id]:
            self._again[channel_id] = False
            letters = await self._outbox.waiting(channel_id)
            for letter in letters:
                # A disk can stay full for longer than Discord remembers a nonce.
                if letter.nonce not in self._sent:
                    await self._send(channel_id, letter)
                    self._sent.add(letter.nonce)
                await self._db.commit(outbox.delivered(letter))
                self._sent.remove(letter.nonce)
            self._again[channel_id] |= len(letters) == outbox.AT_A_TIME

    async def _send(self, channel_id: int, letter: Letter) -> None:
        # A partial channel reaches an archived thread too, which the cache does not hold.
        channel = self._client.get_partial_messageable(channel_id)
        try:
            await channel.send(**wire.to_send(_read(letter)), nonce=letter.nonce)
        except (discord.HTTPException, ValueError) as error:
            if not wire.is_unacceptable(error):
                raise
            log.warning("Discord rejected a post in channel %d: %s", channel_id, wire.describe(error))
            await channel.send(**wire.to_send(_UNSHOWABLE), nonce=letter.nonce)

    async def _set_back(self, channel_id: int, error: Exception, witness: Witness | None) -> None:
        if isinstance(error, discord.HTTPException) or wire.is_passing(error):
            log.warning("Could not post in channel %d: %s", channel_id, wire.describe(error))
        else:
            log.error("Could not post in channel %d", channel_id, exc_info=error)
        delay = self._delays.pop(channel_id, FIRST_RETRY / 2)
        if not isinstance(error, discord.HTTPException) or wire.is_passing(error):
            self._delays[channel_id] = delay = min(LAST_RETRY, 2 * delay)
            self._background.later(("retry", channel_id), delay, partial(self._retry, channel_id))
        elif error.code == wire.UNKNOWN_CHANNEL:
            await self.give_up(channel_id)
            await self._delivered(channel_id)
        else:
            self.refused[channel_id] = why = self._why_refused(channel_id, error)
            if witness:
                await witness(why)
            if error.code in _LOCKED:
                await self._locked_out(channel_id)

    def _why_refused(self, channel_id: int, error: discord.HTTPException) -> str:
        if error.code in _LOCKED:
            return "this thread is locked"
        if error.code not in wire.NOT_PERMITTED:
            return f"Discord answers {wire.describe(error)}"
        # Every channel is in the cache, but not every thread.
        in_thread = not isinstance(self._client.get_channel(channel_id), discord.abc.GuildChannel)
        return wire.lacking(wire.TO_POST_IN_THREADS if in_thread else wire.TO_POST)

    async def _retry(self, channel_id: int) -> None:
        self.wake(channel_id)


def _read(letter: Letter) -> Message:
    try:
        return _MESSAGE.decode(letter.message)
    except DecodeError:
        return _UNSHOWABLE
