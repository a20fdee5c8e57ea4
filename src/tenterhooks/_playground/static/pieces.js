// Draws cards, dice and results. It decides nothing: all that it shows comes from Python.

import { h } from "./dom.js";

const RANKS = { 11: "Jack", 12: "Queen", 13: "King", 14: "Ace", 15: "Joker" };
const SUITS = { spades: "♠", hearts: "♥", diamonds: "♦", clubs: "♣" };
// Which cells of a 3 by 3 grid hold the pips of each face.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const captioned = (piece, caption) =>
  h("div.piece", {}, piece, h("small", { "aria-hidden": "true" }, caption || "\u00a0"));

const rankName = (rank) => RANKS[rank] ?? `${rank}`;
const rankMark = (rank) => (rank > 10 && rank < 15 ? RANKS[rank][0] : rankName(rank));
const colourOf = (suit) => (suit === "hearts" || suit === "diamonds" ? "red" : "");
const spokenCard = ({ rank, suit, label }) =>
  [label, rankName(rank), suit && `of ${suit}`].filter(Boolean).join(" ");

const faceOf = (face, sides) =>
  sides === 6
    ? Array.from({ length: 9 }, (_, at) => h(PIPS[face - 1].includes(at) ? "i.pip" : "i"))
    : h("b", {}, `${face}`);

export function card({ rank, suit, label }, caption, isPast = false) {
  const spoken = spokenCard({ rank, suit, label }) + (caption ? ` (${caption})` : "");
  const face = h(
    `div.card.${colourOf(suit)}.${isPast ? "past" : ""}`,
    { role: "img", "aria-label": spoken },
    h("b", {}, rankMark(rank)),
    h("span", {}, SUITS[suit] ?? "★"),
  );
  return captioned(face, caption || label);
}

// These two give the face of a button, and its label for a screen reader.
export const smallCard = (card) => ({
  label: spokenCard(card),
  face: h(`span.${colourOf(card.suit)}`, {}, card.name),
});

export const smallDie = (face, sides) => ({
  label: `${face}`,
  face: h("div.die", {}, faceOf(face, sides)),
});

function die({ face, sides, label }, role, whose = "") {
  const kind = [label, sides === 6 ? "" : `d${sides}`].filter(Boolean).join(" ");
  const spoken = `${kind || "die"} showing ${face}${role ? `, ${role}` : ""}`;
  const drawn = h(`div.die.${role}`, { role: "img", "aria-label": spoken }, faceOf(face, sides));
  return captioned(drawn, [whose || role, kind].filter(Boolean).join(" "));
}

export const cardBack = () =>
  captioned(h("div.card.back", { role: "img", "aria-label": "The deck" }));

// Returns the cards and dice of one result, in the order in which they came.
// `whose` is a caption for the card or die that counts.
export function piecesOf(result, cards, whose = "") {
  const shown = result.events.filter((event) => event.kind === "drew" || event.kind === "spent");
  const lastDraw = shown.findLast((event) => event.kind === "drew");
  const caption = (event) =>
    event.kind === "spent" ? "spent" : event === lastDraw ? whose : "replaced";
  const deciding = result.kept?.findLastIndex(
    (kept) => JSON.stringify(kept) === JSON.stringify(result.deciding),
  );
  const own = result.events.filter((event) => event.kind === "rolled" && event.rule);
  return [
    ...shown.map((event) => card(cards[event.cards[0]], caption(event), event !== lastDraw)),
    ...(result.kept ?? []).map((kept, at) =>
      at === deciding ? die(kept, "decides", whose) : die(kept, ""),
    ),
    ...(result.removed ?? []).map((each) => die(each, "cut")),
    ...(result.aside ?? []).map((each) => die(each, "aside")),
    ...own.flatMap((event) => event.dice.map((each) => die(each, ""))),
  ];
}
