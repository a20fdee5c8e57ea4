"""The example Discord bot and web table, on their libraries' own objects and with no network."""

import asyncio
import contextlib
import importlib
import sqlite3
import sys
from unittest import mock

import discord
import pytest
from discord.webhook.async_ import async_context
from fastapi.testclient import TestClient

IDS = {"Gem": "100", "Ann": "101", "Bo": "102", "Cy": "103"}
EPHEMERAL = discord.MessageFlags(ephemeral=True).value
# Discord's numbers for a direct message to the bot, and for any other private channel.
CONTEXTS = {"direct": 1, "group": 2}


class Discord:
    """Gives the bot the payloads that Discord would, and keeps those that it sends back."""

    def __init__(self):
        self.sent = []
        self.restart()

    def restart(self):
        sys.modules.pop("discord_bot", None)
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

    def interact(self, *interaction):
        self.sent, self.requests = [], []
        asyncio.run(self.deliver(self.payload(*interaction)))
        return self.sent

    def payload(self, who, channel, kind, data):
        rights = discord.Permissions(manage_messages=who == "Gem").value
        member = {
            "user": self.user(IDS[who], who),
            "roles": [],
            "flags": 0,
            "permissions": str(rights),
        }
        payload = {"id": "9", "application_id": "1", "type": kind, "token": who, "version": 1}
        payload |= {
            "guild_id": "3",
            "channel": {"id": channel, "type": 0, "name": "cellar", "position": 0},
        }
        payload |= {"member": member, "data": data, "attachment_size_limit": 0}
        payload["context"] = CONTEXTS.get(channel, 0)
        if channel in CONTEXTS:
            del payload["guild_id"], payload["member"]
            payload |= {"user": member["user"], "channel": {"id": "6", "type": 1, "recipients": []}}
        return payload

    async def deliver(self, *payloads):
        # By each interaction's token: its deferred message, and what that was then edited to.
        thinking, originals = {}, {}

        async def request(route, session, *, payload=None, **_):
            self.requests.append((route.method, payload))
            if "callback" in route.url:
                thinking[route.webhook_token] = payload["data"]
            elif route.method == "PATCH":
                original = thinking.pop(route.webhook_token) | payload
                self.sent.append(originals.setdefault(route.webhook_token, original))
            elif route.method == "DELETE":
                self.sent.remove(originals[route.webhook_token])
            else:
                assert route.webhook_token not in thinking, "Discord has deprecated this."
                self.sent.append(payload)
            message = {"id": "11", "channel_id": "7", "type": 0, "content": ""}
            return {"interaction": {"id": "9", "type": 2}} if "callback" in route.url else message

        async def fetch(route, **_):
            name = {id: name for name, id in IDS.items()}[route.url.rpartition("/")[2]]
            user = self.user(IDS[name], name)
            return user | {"user": user, "roles": [], "flags": 0}

        client = self.bot.client
        client.loop = client._connection.loop = asyncio.get_running_loop()
        with (
            mock.patch.object(async_context.get(), "request", request),
            mock.patch.object(client.http, "request", fetch),
        ):
            for payload in payloads:
                client._connection.parse_interaction_create(payload)
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})
        assert thinking == {}


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMES_FILE", str(tmp_path / "games.db"))
    return Discord()


def test_an_evening_on_discord(server):
    assert [server.say(name, "join") for name in ("Ann", "Bo")] == ["Ann joins.", "Bo joins."]
    server.say("Gem", "rules on elimination")
    server.say("Gem", "reset")
    assert server.command("Ann", "roll", dice="4 # climb")[0]["content"].startswith(
        "Ann rolls 4 dice"
    )

    (waiting,) = server.command("Gem", "pull", more="<@102> drew 2s")
    redraw, stand = waiting["components"][0]["components"]
    assert (redraw["label"], stand["label"]) == ("Spend an Ace to redraw", "Stand")
    server.restart()
    refusal = server.press("Ann", redraw)
    assert refusal["content"].startswith('That choice is for "Bo"')
    assert refusal["flags"] == EPHEMERAL
    assert "Bo is out (elimination)" in server.press("Bo", stand)["content"]
    assert "until the next reset" in server.say("Bo", "join")
    assert server.say("Ann", "undo") == "Only the host can use undo."
    assert "Players: nobody" in server.say("Ann", "status", channel="8")


def test_a_long_reply_is_sent_as_several_messages(server):
    server.say("Ann", "join")
    pages = [page["content"] for page in server.command("Gem", "table", command="odds 35")]
    assert len(pages) == 2
    assert max(map(len, pages)) <= 2000


def test_the_bot_acknowledges_first_and_keeps_a_secret_roll_out_of_the_channel(server):
    server.say("Ann", "join")
    private, public = server.command("Ann", "roll", dice="3 secretly")
    assert server.requests[0] == ("POST", {"type": 5, "data": {"flags": EPHEMERAL}})
    assert private["content"].startswith("Ann rolls 3 dice in secret: ")
    assert private["flags"] == EPHEMERAL
    assert (public["content"], public.get("flags", 0)) == ("Ann rolls in secret.", 0)
    assert [it["flags"] for it in server.command("Ann", "table", command="history")] == [EPHEMERAL]


def test_the_bot_names_whom_the_host_seats_and_has_a_host_in_a_direct_message(server):
    assert server.say("Gem", "join <@103>") == "Cy joins."
    assert server.say("Bo", "status").startswith("Players: Cy.")
    assert server.say("Ann", "join <@102>", channel="direct") == "Bo joins."


def test_nobody_in_a_group_dm_is_a_host(server):
    assert server.say("Ann", "join", channel="group") == "Ann joins."
    assert server.say("Ann", "reset", channel="group") == "Only the host can use reset."


def test_a_save_that_cannot_be_loaded_gets_an_answer_and_is_logged(server, tmp_path, caplog):
    server.say("Ann", "join")
    with contextlib.closing(sqlite3.connect(tmp_path / "games.db")) as db, db:
        db.execute("UPDATE games SET save = '{'")
    (answer,) = server.command("Ann", "pull")
    assert (answer["content"], answer["flags"]) == (server.bot.FAILED, EPHEMERAL)
    assert "SaveError" in caplog.text


def test_messages_that_come_together_are_all_saved(server):
    options = [{"name": "command", "type": 3, "value": "join"}]
    data = {"id": "5", "name": "table", "type": 1, "options": options}
    server.requests = []
    asyncio.run(server.deliver(*(server.payload(who, "7", 2, data) for who in IDS)))
    assert server.say("Ann", "status").startswith("Players: Gem, Ann, Bo, Cy.")


def test_a_game_on_the_web():
    example = importlib.reload(importlib.import_module("web_table"))
    web, host = TestClient(example.app), f"/{example.HOST_KEY}"

    def send(link, message="", **move):
        move = {"seen": web.get("/screen").json()["revision"], "message": message} | move
        return web.post(f"{link}/respond", json=move).json()

    def buttons(link):
        return {it["kind"]: it["message"] for it in web.get(f"{link}/screen").json()["buttons"]}

    player = web.post(f"{host}/invite", json={"name": "Łukasz"}).json()
    assert web.post(f"{player}/invite", json={"name": "Bo"}).status_code == 403
    assert web.get("/Łukasz/screen").status_code == 404
    assert send(player, buttons(player)["join"])["text"] == "Łukasz joins."
    assert not send(player, "reset")["ok"]
    pulled = send(host, form="pull", fields={"player": "Łukasz", "drew": "2s"})
    assert pulled["screen"]["cards"]["2♠"]["suit"] == "spades"
    assert list(buttons(player)) == ["choose", "stand"]
    assert send(player, buttons(player)["stand"])["text"] == "Łukasz pulls 2♠: failure."

    roll = {"form": "roll", "fields": {"pool": 2}, "seen": web.get("/screen").json()["revision"]}
    assert [send(player, **roll)["ok"] for _ in range(2)] == [True, False]
    for seen in (-1, 2**64):
        assert web.post(f"{player}/respond", json={"seen": seen}).status_code == 422
    assert "does not fit" in send(player, form="roll", fields={"dice": 2})["detail"]
    assert send(host, "roll 3 secretly")["text"].startswith("Rolled 3 dice in secret: [")
    watched = web.get("/screen").json()
    assert (watched["log"][-1]["text"], watched["buttons"]) == ("The host rolls in secret.", [])
