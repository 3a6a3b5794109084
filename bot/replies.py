"""Answering an interaction: once, in time, and with something even when we are at fault."""

import asyncio
import logging
import secrets
from collections.abc import Sequence

import discord

from bot import wire
from bot.render.message import Form, Message, pages
from bot.render.text import plain
from bot.store.database import StorageError
from rules.errors import Illegal, Refusal
from rules.words import clip

log = logging.getLogger(__name__)
DEFER_AFTER = 1.5  # of Discord's 3 seconds
_CONTENT_LENGTH = 900  # of 2000, since escaping can double it


def note(text: str) -> list[Message]:
    """Plain text as a reply."""
    return [Message(plain(text))] if len(text) <= _CONTENT_LENGTH else pages([plain(text)])


class Reply:
    """Private unless `public` is set. A click on a private message replaces that message."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction = interaction
        self._deferring: asyncio.Task[None] | None = None
        self._deferred_in_public = False
        self._in_place = interaction.message is not None and interaction.message.flags.ephemeral
        self._answered = False
        self._timer = asyncio.get_running_loop().call_later(DEFER_AFTER, self._defer)
        self.public = False

    @classmethod
    def to(cls, interaction: discord.Interaction) -> "Reply":
        if (reply := interaction.extras.get("reply")) is None:
            reply = interaction.extras["reply"] = cls(interaction)
        assert isinstance(reply, cls)
        return reply

    async def send(self, messages: Sequence[Message]) -> None:
        """Never raises for a failure to deliver: by now the change may be committed."""
        for message in messages:
            try:
                await self._deliver(message)
            except (discord.HTTPException, *wire.NETWORK_ERRORS) as error:
                if not await self._recover(message, error):
                    return

    async def ask(self, form: Form) -> None:
        if await self._take_turn():
            raise Illegal("The bot was too busy to open the form in time. Try again.")
        await self._interaction.response.send_modal(wire.to_modal(form))

    async def retire_buttons(self, text: str = "") -> None:
        """Answer a click by taking the buttons off the message that was clicked, or by replacing it."""
        clicked = self._interaction.message
        assert clicked is not None
        edit = wire.to_edit(Message(text)) if text else {"view": wire.without_controls(clicked)}
        try:
            if await self._take_turn():
                await self._interaction.edit_original_response(**wire.to_edit(Message(text or "Done.")))
            else:
                await self._interaction.response.edit_message(**edit)
        except (discord.HTTPException, *wire.NETWORK_ERRORS) as error:
            log.warning("Could not acknowledge a click: %s", wire.describe(error))
        self._answered = True

    async def fail(self, error: BaseException) -> None:
        """Tell a user's mistake from our fault."""
        self.public = False
        if isinstance(error, Refusal):
            text = clip(str(error), 3000)
        else:
            reference = secrets.token_hex(4)
            log.error("Reference %s: a command failed", reference, exc_info=error)
            cause = "could not reach its storage" if isinstance(error, StorageError) else "went wrong"
            text = (
                f"Sorry, the bot {cause}, and nothing was changed. Try again; the reference is {reference}."
            )
        if self._in_place and await self._take_turn():
            self._answered = True  # so the refusal follows, and the menu stays
        self._in_place = False
        await self.send(note(text))

    def drop(self) -> None:
        self._timer.cancel()

    def _defer(self) -> None:
        self._deferred_in_public = self.public
        self._deferring = asyncio.create_task(self._send_deferral())

    async def _send_deferral(self) -> None:
        try:
            await self._interaction.response.defer(ephemeral=not self.public, thinking=not self._in_place)
        except (discord.HTTPException, *wire.NETWORK_ERRORS) as error:
            log.warning("Could not defer: %s", wire.describe(error))

    async def _take_turn(self) -> bool:
        """Stop the clock. True if a deferral has used up the first response."""
        self._timer.cancel()
        if self._deferring:
            await self._deferring
        return self._deferring is not None

    async def _deliver(self, message: Message) -> None:
        interaction = self._interaction
        deferred = await self._take_turn()
        if deferred and not self._answered and self._deferred_in_public and not self.public:
            await interaction.delete_original_response()  # a deferral fixes who can see the reply
            self._answered = True
        if self._answered:
            await interaction.followup.send(**wire.to_send(message), ephemeral=not self.public)
        elif deferred:
            await interaction.edit_original_response(**wire.to_edit(message))
        elif self._in_place and not self.public:
            await interaction.response.edit_message(**wire.to_edit(message))
        else:
            await interaction.response.send_message(**wire.to_send(message), ephemeral=not self.public)
        self._answered = True

    async def _recover(self, message: Message, error: Exception) -> bool:
        """One more try, where one can help."""
        log.warning("Could not reply: %s", wire.describe(error))
        if isinstance(error, discord.HTTPException) and error.code == wire.ALREADY_ACKNOWLEDGED:
            self._answered = True
        elif isinstance(error, discord.HTTPException) and error.status in (400, 413):
            message = Message("That worked, but Discord would not show the reply. See /combat status.")
        elif not wire.is_passing(error):
            return False  # the token is dead
        try:
            await self._deliver(message)
        except (discord.HTTPException, *wire.NETWORK_ERRORS):
            return False
        return True
