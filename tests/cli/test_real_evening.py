"""A host who holds 52 real cards plays an evening at the prompt, doing only what it says.

Run this file with the command's words as arguments to play against an installed ``tenterhooks``.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import tenterhooks as th

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
sys.path[:0] = [str(EXAMPLES), str(Path(__file__).parents[1])]

from hand import Hand  # noqa: E402
from shell import tenterhooks  # noqa: E402
from support import FIFTY_TWO  # noqa: E402

PLAYERS = ["Ann", "Bo", "Cy", "Di"]
VARIANTS = {
    "dread": [],
    "hands": ["--known", str(EXAMPLES / "hand.py"), "--rule", "hand"],
    "re-seeding": ["--rule", "reseed", "--rule", "ace-reshuffle"],
}


class Host:
    """Keeps real piles. Only the replies tell them what to do: they never look at the table."""

    def __init__(self, seed):
        self.luck = random.Random(seed)
        self.piles, self.in_hand = defaultdict(set, deck=set(FIFTY_TWO)), set()
        self.undo_steps = 0

    def lay_out(self, prompt):
        for pile, cards in re.findall(r"^  ([\w:-]+): (.*)$", prompt, re.M):
            self.move(cards.split(), "deck", pile)

    def follow(self, reply):
        """Move cards as a reply says."""
        for line in reply.splitlines():
            if said := re.fullmatch(r"  Shuffle (.*) back into the deck\.", line):
                assert set(said[1].split()) <= self.in_hand
                self.move(said[1].split(), "deck", "deck")
            elif said := re.fullmatch(r"  Shuffle every card from (.*) into the deck\.", line):
                self.move(list(self.piles[said[1]]), said[1], "deck")
            elif said := re.fullmatch(r"  Shuffle (.*) from (.*) into the deck\.", line):
                self.move(said[1].split(), said[2], "deck")
            elif said := re.fullmatch(r"  Move (.*) from (.*) to (.*)\.", line):
                self.move(said[1].split(), said[2], said[3])
        assert not self.in_hand, f"Nobody said where {self.in_hand} goes:\n{reply}"

    def move(self, cards, source, to):
        for card in cards:
            (self.in_hand if card in self.in_hand else self.piles[source]).remove(card)
            self.piles[to].add(card)

    def take(self, count, reply):
        """Take cards off the top. The deck is stacked with 2s, so that plenty happens."""
        deck = self.luck.sample(sorted(self.piles["deck"]), len(self.piles["deck"]))
        if self.luck.random() < 0.35:
            deck.sort(key=lambda card: card[0] != "2")
        if said := re.search(r"Pass over (all but )?(.*), and shuffle those back", reply):
            deck = [card for card in deck if (card in said[2].split()) == bool(said[1])]
        self.in_hand = set(deck[:count])
        self.piles["deck"] -= self.in_hand
        return " ".join(deck[:count])

    def next_line(self, prompt, players):
        """Decide what to type, given what the prompt says as it starts."""
        luck = self.luck
        if luck.random() < 0.1 and self.undo_steps:
            return "undo"
        if asked := re.search(r"^(?:Draw|Deal) (a|\d+) cards?", prompt, re.M):
            if luck.random() < 0.05:
                return "random"
            return self.take(1 if asked[1] == "a" else int(asked[1]), prompt)
        if "  stand" in prompt:
            return luck.choice(["1", "stand"])
        if "  choose 2" in prompt:
            return luck.choice(["1", "1", "1", "2"])
        if len(players) < 2:
            return f"join {min(set(PLAYERS) - set(players))}"
        one, other = luck.sample(players, 2)
        calls = {"pull": 6, f"task 3 by {one}": 3, f"conflict {other} by {one}": 3}
        calls |= {f"sacrifice by {one}": 1, f"leave {one}": 1, "reset": 1}
        return luck.choices(list(calls), list(calls.values()))[0]


def play_an_evening(play, save, seed, lines):
    """Quit after every line, and check the real cards each time. Count what has happened."""
    host, happened = Host(seed), Counter()
    host.lay_out(play(""))
    for _ in range(lines):
        prompt = play("")
        players = re.search(r"^Players: (.*?)\. ", prompt, re.M)[1].split(", ")
        line = host.next_line(prompt, [name for name in players if name in PLAYERS])
        reply = play(line + "\n").removeprefix(prompt)
        host.follow(reply)
        host.undo_steps += -1 if line == "undo" else 1
        table = th.Table.from_json(save.read_bytes(), known=[Hand])
        real = {pile: cards for pile, cards in host.piles.items() if cards}
        assert real == {name: set(map(str, pile)) for name, pile in table.piles.items() if pile}
        happened.update(
            [line.split()[0], *re.findall(r"spends|is out|Deal|Draw|Part|yield", reply)]
        )
    return happened


def prompt_for(run, save, flags, seed):
    words = ["--rules", "dread", *flags, "--players", ",".join(PLAYERS), "--seed", str(seed)]
    words += ["--real", "cards", "--save", str(save)]
    run(words, "")
    return lambda typed: run(words, typed)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("seed", [2, *(pytest.param(n, marks=pytest.mark.slow) for n in (3, 4))])
def test_the_real_deck_never_drifts_from_the_table(tmp_path, variant, seed):
    def run(words, typed):
        return tenterhooks("play", *words, input=typed).stdout

    save = tmp_path / "tonight.json"
    happened = play_an_evening(prompt_for(run, save, VARIANTS[variant], seed), save, seed, 160)
    expected = {"task", "conflict", "sacrifice", "undo", "leave", "reset", "spends", "is out"}
    assert expected | {"Deal", "Draw", "Part", "yield"} <= happened.keys()


if __name__ == "__main__":

    def run(words, typed):
        command = [*sys.argv[1:], "play", *words]
        return subprocess.check_output(command, input=typed, encoding="utf-8")

    for variant, flags in VARIANTS.items():
        with tempfile.TemporaryDirectory() as folder:
            save = Path(folder) / "tonight.json"
            print(variant, dict(play_an_evening(prompt_for(run, save, flags, 2), save, 2, 160)))
