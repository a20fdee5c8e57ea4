"""A Discord bot with a table for each channel. Run it with its token in DISCORD_TOKEN."""

import json
import os
import sqlite3

import discord

import tenterhooks as th

client = discord.Client(intents=discord.Intents.none())
commands = discord.app_commands.CommandTree(client)
client.setup_hook = commands.sync
db = sqlite3.connect(os.environ.get("GAMES_FILE", "games.db"))
db.execute("CREATE TABLE IF NOT EXISTS games (channel PRIMARY KEY, names, save)")


async def answer(interaction, message):
    # Nothing is awaited between loading and saving, so two messages cannot overlap.
    channel, user = str(interaction.channel_id), str(interaction.user.id)
    row = db.execute("SELECT names, save FROM games WHERE channel = ?", [channel]).fetchone()
    table = th.Table.from_json(row[1]) if row else th.Table(players=[], history_limit=50)
    names = json.loads(row[0] if row else "{}") | {user: interaction.user.display_name}
    is_host = interaction.permissions.manage_messages
    reply = th.respond(table, message, by=user, host=is_host, names=names)
    if reply.changed:
        with db:
            db.execute(
                "REPLACE INTO games VALUES (?, ?, ?)", [channel, json.dumps(names), table.to_json()]
            )
    view = discord.ui.View()
    for button in reply.buttons[-25:]:  # Discord allows no more, and Stand comes last.
        view.add_item(discord.ui.Button(label=button.label, custom_id=button.message))
    view.stop()  # on_interaction handles the presses, so they still work after a restart.
    first, *rest = reply.pages(2000)
    await interaction.response.send_message(first, view=view, ephemeral=not reply.ok)
    for page in rest:
        await interaction.followup.send(page, ephemeral=not reply.ok)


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
