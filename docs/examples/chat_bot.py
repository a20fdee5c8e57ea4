"""A chat bot with a table for each channel, kept in SQLite. Each message is one process:

    python chat_bot.py games.db CHANNEL USER_ID DISPLAY_NAME MESSAGE

Whoever speaks first in a channel is seated, and is its host. The reply is printed as JSON.
"""

import json
import sqlite3
import sys
from contextlib import closing

import tenterhooks as th


def handle(database, channel, user, name, message):
    with closing(sqlite3.connect(database, timeout=30, isolation_level=None)) as db:
        db.execute("CREATE TABLE IF NOT EXISTS games (channel PRIMARY KEY, host, names, save)")
        # The write lock comes before the read, or two messages could start from the same save.
        db.execute("BEGIN IMMEDIATE")
        row = db.execute("SELECT * FROM games WHERE channel = ?", [channel]).fetchone()
        _, host, names, save = row or (channel, user, "{}", None)
        table = th.Table.from_json(save) if save else th.Table(players=[user], history_limit=50)
        names = json.loads(names) | {user: name}
        reply = th.respond(table, message, by=user, host=user == host, names=names)
        row = channel, host, json.dumps(names), table.to_json()
        db.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", row)
        db.execute("COMMIT")
    return {"text": reply.markdown, "buttons": [[it.label, it.message] for it in reply.buttons]}


if __name__ == "__main__":
    print(json.dumps(handle(*sys.argv[1:]))) if len(sys.argv) == 6 else sys.exit(__doc__)
