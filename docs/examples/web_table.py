"""One table on the web. Run it with: uvicorn web_table:app"""

from typing import Annotated

from fastapi import Body, Depends, FastAPI, Header

import tenterhooks as th
from tenterhooks.data import ScreenData

HOST = "Ann"

app = FastAPI()
table = th.Table(players=[])


def person(x_player: Annotated[str | None, Header()] = None) -> dict:
    """Who is asking. This takes their word for it, so put your own sign-in here."""
    return {"by": x_player, "host": x_player == HOST}


@app.get("/screen")
def screen(who: Annotated[dict, Depends(person)]) -> ScreenData:
    return th.screen(table, **who)


@app.post("/respond")
def respond(message: Annotated[str, Body(embed=True)], who: Annotated[dict, Depends(person)]):
    reply = th.respond(table, message, **who)
    return {"ok": reply.ok, "text": reply.text, "screen": th.screen(table, **who)}
