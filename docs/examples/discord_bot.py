"""A Discord bot with a table for each channel. Run it with its token in DISCORD_TOKEN."""

import asyncio
import collections
import contextlib
import json
import os
import re
import sqlite3

import discord

import tenterhooks as th

FAILED = "This game could not be loaded or saved, so nothing was done. The log says why."


class Client(discord.Client):
    async def setup_hook(self):
        await commands.sync()


client = Client(intents=discord.Intents.none())
commands = discord.app_commands.CommandTree(client)
locks: dict[int, asyncio.Lock] = collections.defaultdict(asyncio.Lock)


def play(channel, message, user, is_host, new_names):
    """Load a table, act on one message, and save. This can be slow, so it runs in a thread."""
    with contextlib.closing(sqlite3.connect(os.environ.get("GAMES_FILE", "games.db"))) as db, db:
        db.execute("CREATE TABLE IF NOT EXISTS games (channel PRIMARY KEY, names, save)")
        row = db.execute("SELECT names, save FROM games WHERE channel = ?", [channel]).fetchone()
        table = th.Table.from_json(row[1]) if row else th.Table(players=[], history_limit=50)
        names = json.loads(row[0] if row else "{}") | new_names
        reply = th.respond(table, message, by=user, host=is_host, names=names)
        if reply.changed:
            saved = [channel, json.dumps(names), table.to_json()]
            db.execute("REPLACE INTO games VALUES (?, ?, ?)", saved)
    return reply


async def names_in(interaction, message):
    """Find what to call the sender, and anyone whom they mention."""
    names = {str(interaction.user.id): interaction.user.display_name}
    for user in re.findall(r"<@!?(\d+)>", message)[:5]:
        fetch = interaction.guild.fetch_member if interaction.guild else client.fetch_user
        with contextlib.suppress(discord.HTTPException):
            names[user] = (await fetch(int(user))).display_name
    return names


def messages_for(reply):
    """Split a reply into Discord's messages. The last one has the buttons."""
    view = discord.ui.View()
    for button in reply.buttons[-25:]:  # Discord allows no more, and Stand comes last.
        view.add_item(discord.ui.Button(label=button.label, custom_id=button.message))
    view.stop()  # on_interaction handles the presses, so they still work after a restart.
    *earlier, last = reply.pages(2000)
    return [*({"content": page} for page in earlier), {"content": last, "view": view}]


async def answer(interaction, message):
    # Discord allows three seconds for this. Only the sender sees it, even once it is edited.
    await interaction.response.defer(ephemeral=True, thinking=True)
    channel, user = str(interaction.channel_id), str(interaction.user.id)
    is_moderator = interaction.guild_id is not None and interaction.permissions.manage_messages
    is_host = is_moderator or interaction.context.dm_channel  # That is, alone with the bot.
    async with locks[channel]:
        try:
            names = await names_in(interaction, message)
            reply = await asyncio.to_thread(play, channel, message, user, is_host, names)
        except Exception:
            await interaction.edit_original_response(content=FAILED)
            raise  # discord.py logs it.
        is_for_sender = reply.private is not None or not reply.ok
        own = messages_for(reply.private or reply) if is_for_sender else [{"content": "Done."}]
        await interaction.edit_original_response(**own[0])
        for page in own[1:]:
            await interaction.followup.send(**page, ephemeral=True)
        if reply.changed or not is_for_sender:
            for page in messages_for(reply):
                await interaction.followup.send(**page)
        if not is_for_sender:
            await interaction.delete_original_response()


@commands.command(description="Pull a card")
async def pull(interaction: discord.Interaction, more: str = ""):
    await answer(interaction, f"pull {more}")


@commands.command(description="Roll a pool, such as 4 cut 2")
async def roll(interaction: discord.Interaction, dice: str):
    await answer(interaction, f"roll {dice}")


@commands.command(description="Any other command, such as join, status or help")
async def table(interaction: discord.Interaction, command: str):
    await answer(interaction, command)


@client.event
async def on_interaction(interaction):
    if interaction.type is discord.InteractionType.component:
        await answer(interaction, interaction.data["custom_id"])


if __name__ == "__main__":
    client.run(os.environ["DISCORD_TOKEN"])
