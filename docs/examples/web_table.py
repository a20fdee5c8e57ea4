"""One table on the web, with a secret link for each person. It prints the host's as it starts.

pip install fastapi uvicorn
uvicorn web_table:app --no-access-log
"""

import secrets
from typing import Annotated, Any, TypedDict

from fastapi import Body, Depends, FastAPI, HTTPException
from pydantic import BaseModel, Field

import tenterhooks as th
from tenterhooks.data import ScreenData


class Person(TypedDict):
    by: str | None
    host: bool


class Move(BaseModel):
    """What was typed, or a button's message, or else the name of a form and its fields."""

    seen: int = Field(ge=0, lt=2**63)
    message: str = ""
    form: str | None = None
    fields: dict[str, Any] = {}

    def as_message(self) -> str | th.Call:
        if self.form is None:
            return self.message
        if self.form == "pull":
            return th.Call.pull(**self.fields)
        if self.form == "roll":
            return th.Call.roll(**self.fields)
        return th.Call.deed(self.form.removeprefix("do "), **self.fields)


class Answer(BaseModel):
    ok: bool
    text: str
    screen: ScreenData


app = FastAPI()
table = th.Table(players=[])
# Players are seated by an id, so that nobody can take over a seat by choosing its name.
names: dict[str, str] = {}
HOST_KEY = secrets.token_urlsafe()
people = {HOST_KEY: Person(by=None, host=True)}
print(f"The host's secret link is /{HOST_KEY}/screen")


def person(key: str) -> Person:
    if key not in people:
        raise HTTPException(404, "This link is nobody's.")
    return people[key]


Who = Annotated[Person, Depends(person)]


@app.post("/{key}/invite")
def invite(who: Who, name: Annotated[str, Body(embed=True, min_length=1, max_length=50)]) -> str:
    """Make a link for the host to give to one player, who can then join."""
    if not who["host"]:
        raise HTTPException(403, "Only the host can invite a player.")
    key, seat = secrets.token_urlsafe(), secrets.token_hex(4)
    names[seat], people[key] = name, Person(by=seat, host=False)
    return f"/{key}"


@app.get("/screen")
def watch() -> ScreenData:
    return th.screen(table, names=names)


@app.get("/{key}/screen")
def screen(who: Who) -> ScreenData:
    return th.screen(table, names=names, **who)


@app.post("/{key}/respond")
def respond(who: Who, move: Move) -> Answer:
    try:
        message = move.as_message()
    except (th.InputError, TypeError) as error:
        raise HTTPException(422, f"The form does not fit: {error}") from None
    reply = th.respond(table, message, names=names, seen=move.seen, **who)
    return Answer(ok=reply.ok, text=(reply.private or reply).text, screen=screen(who))
