"""The yardstick: a discord.py bot whose one command only answers "ok"."""

import gc
import os
import sys

import discord
from discord import app_commands

from benchmarks.launcher import redirect


def main() -> None:
    redirect(int(sys.argv[1]))
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = app_commands.CommandTree(client)

    @tree.command()
    async def attack(interaction: discord.Interaction, target: str) -> None:
        await interaction.response.send_message("ok", ephemeral=True)

    gc.freeze()  # the collector is tuned as in the real bot
    gc.set_threshold(20_000)
    client.run(os.environ["DISCORD_TOKEN"], log_handler=None)


if __name__ == "__main__":
    main()
