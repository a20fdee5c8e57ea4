"""The example Discord bot and web table, on their libraries' own objects and with no network."""

import asyncio
import importlib
import sys
from unittest import mock

import discord
import pytest
from discord.webhook.async_ import async_context
from fastapi.testclient import TestClient

IDS = {"Gem": "100", "Ann": "101", "Bo": "102"}


class Discord:
    """Gives the bot the payloads that Discord would, and keeps those that it sends back."""

    def __init__(self):
        self.sent = []
        self.restart()

    def restart(self):
        if old := sys.modules.pop("discord_bot", None):
            old.db.close()
        self.bot = importlib.import_module("discord_bot")
        state = self.bot.client._connection
        state.user = discord.ClientUser(state=state, data=self.user("1", "Bot"))

    def user(self, id, name):
        return {
            "id": id,
            "username": name,
            "global_name": name,
            "discriminator": "0",
            "avatar": None,
        }

    def command(self, who, name, channel="7", **options):
        given = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        return self.interact(
            who, channel, 2, {"id": "5", "name": name, "type": 1, "options": given}
        )

    def say(self, who, text, **where):
        return self.command(who, "table", command=text, **where)[0]["content"]

    def press(self, who, button):
        return self.interact(who, "7", 3, {"custom_id": button["custom_id"], "component_type": 2})[
            0
        ]

    def interact(self, who, channel, kind, data):
        rights = discord.Permissions(manage_messages=who == "Gem").value
        member = {
            "user": self.user(IDS[who], who),
            "roles": [],
            "flags": 0,
            "permissions": str(rights),
        }
        payload = {"id": "9", "application_id": "1", "type": kind, "token": "t", "version": 1}
        payload |= {
            "guild_id": "3",
            "channel": {"id": channel, "type": 0, "name": "cellar", "position": 0},
        }
        payload |= {"member": member, "data": data, "attachment_size_limit": 0}
        self.sent = []
        asyncio.run(self.deliver(payload))
        return self.sent

    async def deliver(self, payload):
        async def request(route, session, *, payload=None, **_):
            self.sent.append(payload.get("data", payload))
            message = {"id": "11", "channel_id": "7", "type": 0, "content": ""}
            return {"interaction": {"id": "9", "type": 2}} | message

        client = self.bot.client
        client.loop = client._connection.loop = asyncio.get_running_loop()
        with mock.patch.object(async_context.get(), "request", request):
            client._connection.parse_interaction_create(payload)
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMES_FILE", str(tmp_path / "games.db"))
    return Discord()


def test_an_evening_on_discord(server):
    assert [server.say(name, "join") for name in ("Ann", "Bo")] == ["Ann joins.", "Bo joins."]
    server.say("Gem", "rules on elimination")
    server.say("Gem", "reset")
    assert server.command("Ann", "roll", dice="4 climb")[0]["content"].startswith(
        "Ann rolls 4 dice"
    )

    (waiting,) = server.command("Gem", "pull", more="<@102> drew 2s")
    redraw, stand = waiting["components"][0]["components"]
    assert (redraw["label"], stand["label"]) == ("Spend an Ace to redraw", "Stand")
    server.restart()
    refusal = server.press("Ann", redraw)
    assert refusal["content"].startswith('That choice is for "Bo"')
    assert refusal["flags"] == discord.MessageFlags(ephemeral=True).value
    assert "Bo is out (elimination)" in server.press("Bo", stand)["content"]
    assert "until the next reset" in server.say("Bo", "join")
    assert server.say("Ann", "undo") == "Only the host can use undo."
    assert "Players: nobody" in server.say("Ann", "status", channel="8")


def test_a_long_reply_is_sent_as_several_messages(server):
    server.say("Ann", "join")
    pages = [page["content"] for page in server.command("Gem", "table", command="odds 35")]
    assert len(pages) == 2
    assert max(map(len, pages)) <= 2000


def test_a_game_on_the_web():
    web = TestClient(importlib.reload(importlib.import_module("web_table")).app)

    def send(who, message):
        return web.post("/respond", json={"message": message}, headers={"X-Player": who}).json()

    def buttons(who):
        screen = web.get("/screen", headers={"X-Player": who}).json()
        return {button["kind"]: button["message"] for button in screen["buttons"]}

    assert send("Bo", buttons("Bo")["join"])["text"] == "Bo joins."
    assert not send("Bo", "reset")["ok"]
    send("Ann", "reset")
    assert send("Ann", "pull Bo drew 2s")["screen"]["cards"]["2♠"]["suit"] == "spades"
    assert list(buttons("Bo")) == ["choose", "stand"]
    assert (
        send("Bo", buttons("Bo")["stand"])["screen"]["log"][-1]["text"] == "Bo pulls 2♠: failure."
    )
    assert web.get("/screen").json()["buttons"] == []
