"""A chat bot with a table for each channel, kept in SQLite. Each message is one process:

    python chat_bot.py games.db CHANNEL USER MESSAGE

It prints its reply as JSON: Markdown text, and buttons. A button is pressed with "press ID".
"""

import contextlib
import json
import re
import sqlite3
import sys

import tenterhooks as th

HELP = "Say: start Ann, Bo | join | pull | roll 4 | roll 4 cut 2 | undo"


def handle(database, channel, user, message):
    """Load the channel's table, act on one message, and save it."""
    with contextlib.closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS games (channel TEXT PRIMARY KEY, save TEXT)")
        # The write lock comes before the read, or two messages could start from the same save.
        db.execute("BEGIN IMMEDIATE")
        row = db.execute("SELECT save FROM games WHERE channel = ?", [channel]).fetchone()
        table = None
        try:
            table = row and th.Table.from_json(row[0])
            table, said = act(table, user, message)
        except th.TenterhooksError as error:
            said = error
        if table:
            db.execute("REPLACE INTO games VALUES (?, ?)", [channel, table.to_json()])
        db.execute("COMMIT")
    return {"text": plain_text(str(said)), "buttons": buttons(table)}


def act(table, user, message):
    """The table after a message, and what to say."""
    command, _, rest = message.strip().partition(" ")
    if command == "start" and table is None:
        players = [name.strip() for name in rest.split(",")]
        return th.Table(players=players, history_limit=50), f"{', '.join(players)} sit down."
    if table is None:
        return None, HELP
    if command == "pull":
        return table, table.pull(user)
    if command == "roll" and (dice := re.fullmatch(r"(\d{1,4})(?: cut (\d{1,4}))?", rest)):
        return table, table.roll(int(dice[1]), cut=int(dice[2] or 0), player=user)
    if command == "press":
        return table, press(table, user, rest)
    if command == "join":
        table.join(user)
        return table, f"{user} sits down."
    if command == "undo":
        table.undo()
        return table, table.pending or "Taken back."
    return table, "A game is under way here." if command == "start" else HELP


def buttons(table):
    if not table or not table.pending:
        return []
    offers = table.pending.offers
    # The Stand button borrows an offer's id, so that it goes stale at the same moment.
    stand = {"label": "Stand", "id": f"stand-{offers[0].id}"}
    return [*({"label": offer.label, "id": offer.id} for offer in offers), stand]


def press(table, user, button):
    offers = table.pending.offers if table.pending else ()
    offer = next((offer for offer in offers if offer.id == button.removeprefix("stand-")), None)
    if offer is None:
        return "That button has expired."
    if offer.player not in (user, None):
        return f"That choice is for {offer.player}."
    return table.stand() if button.startswith("stand-") else table.choose(offer)


def plain_text(text):
    """So that a player called "**@everyone**" makes nothing bold and wakes nobody."""
    escaped = re.sub(r"([\\`*_~|\[\]<>#&])", r"\\\1", text.strip())
    escaped = re.sub(r"^(\d*)([-+.)])", r"\1\\\2", escaped)  # It would begin a list.
    return escaped.replace("@", "@\N{ZERO WIDTH SPACE}").replace("://", ":\N{ZERO WIDTH SPACE}//")


if __name__ == "__main__":
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    print(json.dumps(handle(*sys.argv[1:])))
