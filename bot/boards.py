"""Keeps each fight's board current. Edits are merged, rationed, and wait behind results."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from hashlib import sha256

import discord

from bot import wire
from bot.render.board import board
from bot.settings import Settings
from bot.store import fights
from bot.store.database import Database, StorageError
from bot.store.fights import Fights, Record
from bot.store.formats import Unreadable
from bot.tasks import Background, Locks

log = logging.getLogger(__name__)
RETRY_AFTER = 30.0
_POST_ANEW = (wire.UNKNOWN_MESSAGE, wire.OLD_MESSAGE_EDITS, wire.THREAD_ARCHIVED)


class Boards:
    def __init__(
        self,
        client: discord.Client,
        db: Database,
        background: Background,
        settings: Settings,
        *,
        posting: Callable[[int], bool],
    ) -> None:
        """`posting` says whether a result is on its way to a channel; `after_posts` follows when it is in."""
        self._client = client
        self._db = db
        self._fights = Fights(db)
        self._background = background
        self._settings = settings
        self._posting = posting
        self._stale: dict[int, bool] = {}  # the fights being served, and whether each has changed since
        self._ration = asyncio.Lock()
        self._locks = Locks()

    def touch(self, channel_id: int, fight_id: int) -> None:
        serving = fight_id in self._stale
        self._stale[fight_id] = True
        if not serving:
            self._background.start(partial(self._serve, channel_id, fight_id))

    async def after_posts(self, channel_id: int, fight_id: int) -> None:
        """A new round's board is part of its result, so it does not queue behind other fights' edits."""
        if not await self._refresh(channel_id, fight_id, edit=False):
            self.touch(channel_id, fight_id)

    async def _serve(self, channel_id: int, fight_id: int) -> None:
        try:
            while self._stale[fight_id]:
                async with self._ration:
                    await asyncio.sleep(1 / self._settings.board_edits_a_second)
                self._stale[fight_id] = False
                if not self._posting(channel_id):
                    await self._refresh(channel_id, fight_id, edit=True)
                    await asyncio.sleep(self._settings.seconds_between_board_edits)
        finally:
            del self._stale[fight_id]

    async def _refresh(self, channel_id: int, fight_id: int, *, edit: bool) -> bool:
        """False if an edit is still owed."""
        try:
            async with self._locks(fight_id):
                record = await self._fights.by_id(fight_id)
                if record and record.board_wanted > record.board_posted:
                    await self._move(record)
                elif record and not record.ended_at:
                    if not edit:
                        return False
                    await self._edit(record)
        except (discord.HTTPException, StorageError, Unreadable, *wire.NETWORK_ERRORS) as error:
            log.warning("Could not update the board in channel %d: %s", channel_id, wire.describe(error))
            if isinstance(error, StorageError) or wire.is_passing(error):
                self._background.later(
                    ("board", fight_id), RETRY_AFTER, partial(self.after_posts, channel_id, fight_id)
                )
        return True

    async def _edit(self, record: Record) -> None:
        channel = self._client.get_partial_messageable(record.channel_id)
        try:
            await channel.get_partial_message(record.board_id or 0).edit(**wire.to_edit(board(record)))
        except discord.HTTPException as error:
            if error.code not in _POST_ANEW:
                raise
            await self._move(record)

    async def _move(self, record: Record) -> None:
        """To the bottom of the channel, or for an ended fight, away."""
        channel = self._client.get_partial_messageable(record.channel_id)
        new_id = None
        if not record.ended_at:
            # The same until the new board is on record, so a crash in between posts no second one.
            nonce = sha256(f"{record.id} {record.board_id}".encode()).hexdigest()[:24]
            new_id = (await channel.send(**wire.to_send(board(record)), nonce=nonce)).id
        if record.board_id:
            with suppress(discord.HTTPException, *wire.NETWORK_ERRORS):  # its buttons go stale by themselves
                await channel.get_partial_message(record.board_id).delete()
        await self._db.commit(fights.board_posted(record, new_id))
