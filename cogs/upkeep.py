"""Servers and channels that come and go, and deleting what is no longer needed."""

import discord
from discord.ext import commands

from bot.client import Crossguard
from bot.store.servers import DAY, DAYS_AFTER_REMOVAL
from bot.tasks import now


class Upkeep(commands.Cog):
    def __init__(self, bot: Crossguard) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        """Discord does not tell us later what happened while we were away."""
        servers = self.bot.servers
        removed = await servers.removed()
        for guild_id in filter(self.bot.settings.serves, await servers.known()):
            # A server in an outage is still listed, as unavailable.
            if self.bot.get_guild(guild_id) is None and guild_id not in removed:
                await self._removed(guild_id)
            elif self.bot.get_guild(guild_id) and guild_id in removed:
                await self._returned(guild_id)
        await self._purge()

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self._removed(guild.id)

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        if guild.id in await self.bot.servers.removed():
            await self._returned(guild.id)

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.bot.referee.courier.give_up(channel.id)

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.bot.referee.courier.give_up(thread.thread_id)

    async def _removed(self, guild_id: int) -> None:
        await self.bot.referee.suspend(guild_id)
        await self.bot.servers.mark_removed(guild_id, now())

    async def _returned(self, guild_id: int) -> None:
        await self.bot.servers.mark_present(guild_id)
        await self.bot.referee.resume(guild_id)

    async def _purge(self) -> None:
        self.bot.background.later("purge", DAY, self._purge)
        servers = self.bot.servers
        for guild_id, since in (await servers.removed()).items():
            gone = self.bot.settings.serves(guild_id) and self.bot.get_guild(guild_id) is None
            if gone and now() - since >= DAYS_AFTER_REMOVAL * DAY:
                await servers.purge(guild_id)
        await servers.purge_old_fights(now())


async def setup(bot: Crossguard) -> None:
    await bot.add_cog(Upkeep(bot))
