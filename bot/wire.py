"""Our messages as discord.py's objects.

Every control is routed by its id (see `cogs.clicks`), so views and modals are stopped before they are
sent: discord.py then keeps nothing in memory, and nothing is lost at a restart.
"""

from io import BytesIO
from typing import Any

import aiohttp
import discord
from discord import ui

from bot.render.message import LABEL_LENGTH, Card, Form, Message, length
from rules.words import clip, listing

# discord.py retries some of these itself, and lets the rest through.
NETWORK_ERRORS = (OSError, aiohttp.ClientError, TimeoutError, discord.RateLimited)

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE = 10003, 10008
OLD_MESSAGE_EDITS, THREAD_ARCHIVED, THREAD_LOCKED = 30046, 50083, 160005
ALREADY_ACKNOWLEDGED = 40060
UNACCEPTABLE = (50035, 50006, 40005, 200000, 240000)  # invalid, empty, too big, AutoMod, link filter

TO_POST = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
TO_POST_IN_THREADS = discord.Permissions(view_channel=True, send_messages_in_threads=True, embed_links=True)
TO_INVITE = TO_POST | TO_POST_IN_THREADS | discord.Permissions(attach_files=True)


def lacking(permissions: discord.Permissions) -> str:
    """As a clause, with the names that Discord's settings give them."""
    names = (name.replace("read_messages", "view_channel") for name, on in permissions if on)
    return f"it needs {listing(name.replace('_', ' ').title().replace(' In ', ' in ') for name in names)}"


def is_passing(error: Exception) -> bool:
    """Whether trying again can help."""
    if isinstance(error, discord.HTTPException):
        return error.status == 429 or error.status >= 500
    return isinstance(error, NETWORK_ERRORS)


def to_send(message: Message) -> dict[str, Any]:
    parts = to_edit(message)
    parts["files"] = parts.pop("attachments")
    return {name: part for name, part in parts.items() if part}


def to_edit(message: Message) -> dict[str, Any]:
    parts: dict[str, Any] = {
        "content": message.content or None,
        "embeds": [_embed(card) for card in message.cards],
        "view": _view(message) if message.selects or message.rows else None,
        "attachments": [discord.File(BytesIO(file.data), file.name) for file in message.files],
    }
    if message.pings:
        users = [discord.Object(user) for user in message.pings]
        parts["allowed_mentions"] = discord.AllowedMentions(everyone=False, roles=False, users=users)
    return parts


def to_modal(form: Form) -> ui.Modal:
    modal = ui.Modal(title=_fit(form.title, 45), custom_id=form.id, timeout=None)
    for field in form.fields:
        style = discord.TextStyle.long if field.long else discord.TextStyle.short
        box: ui.TextInput[Any] = ui.TextInput(
            custom_id=field.id, default=field.value or None, required=field.required, style=style
        )
        modal.add_item(ui.Label(text=field.label, component=box))
    modal.stop()
    return modal


def _embed(card: Card) -> discord.Embed:
    embed = discord.Embed(title=card.title or None, description=card.text, colour=card.colour)
    return embed.set_image(url=f"attachment://{card.image}") if card.image else embed


def _view(message: Message) -> ui.View:
    view = ui.View(timeout=None)
    for row, select in enumerate(message.selects):
        options = [
            discord.SelectOption(
                label=_fit(o.label), value=str(o.value), description=_fit(o.hint) or None, default=o.chosen
            )
            for o in select.options
        ]
        view.add_item(
            ui.Select(
                custom_id=select.id,
                placeholder=_fit(select.placeholder),
                options=options,
                min_values=0,
                max_values=min(select.most, len(options)),
                row=row,
            )
        )
    for row, buttons in enumerate(message.rows, len(message.selects)):
        for button in buttons:
            style = discord.ButtonStyle[button.style]
            view.add_item(ui.Button(label=_fit(button.label), custom_id=button.id, style=style, row=row))
    view.stop()
    return view


def _fit(label: str, most: int = LABEL_LENGTH) -> str:
    return label if length(label) <= most else clip(label, most // 2)


def describe(error: Exception) -> str:
    """For the log. A network error's own text can hold the URL, and so an interaction's token."""
    return (
        f"{error.status} ({error.code})" if isinstance(error, discord.HTTPException) else type(error).__name__
    )
