// The controls for a real deck and real dice: the choice of them, and tapping what came up.

import { fill, folded, h } from "./dom.js";
import { smallCard, smallDie } from "./pieces.js";

const KINDS = { cards: "We have a real deck", dice: "We have real dice" };

// A checkbox for each thing that can be real.
export function realChoice(onchange) {
  const boxes = Object.keys(KINDS).map((value) => h("input", { type: "checkbox", value }));
  const labels = boxes.map((box) => h("label", {}, box, KINDS[box.value]));
  return {
    element: h("div.real", { onchange }, labels),
    read: () => boxes.filter((box) => box.checked).map((box) => box.value),
    show: (real) => boxes.forEach((box) => (box.checked = real.includes(box.value))),
  };
}

export const sentences = (lines) => lines.map((line) => h("span", {}, `${line} `));

// Says where every card belongs now, so that a real deck can be checked at any time.
export function layoutPanel(state) {
  const lines = h("p.lines");
  const element = folded("Where the real cards belong", lines);
  state.watch(["view"], ({ view: { instructions } }) => {
    element.hidden = !instructions;
    fill(lines, sentences(instructions?.layout ?? []));
  });
  return element;
}

// Asks what came up. `enter` gets the cards or faces, or none to leave them to the table.
export function whatCameUp({ prompt, count, cards, dice, passes_over: passesOver }, enter) {
  const [keys, soFar] = [h("div.keypad", { "data-keypad": true }), h("p", { role: "status" })];
  const again = h("button.quiet", { onclick: () => show([]) }, "Clear these");
  const random = h("button", { onclick: () => submit([]) }, "Leave it to the table");
  const element = h(
    "fieldset.came-up",
    {},
    h("legend.title", {}, `${prompt} What came up?`),
    passesOver && h("small", {}, "Pass over any card that is not here, and shuffle it back."),
    count > 1 &&
      cards.length > 0 &&
      h("small", {}, "Hold these until the last is tapped. If you stop, shuffle them back."),
    keys,
    count > 1 && soFar,
    h("div.buttons", {}, random, count > 1 && again),
  );
  let tapped = [];

  async function submit(cameUp) {
    element.disabled = true;
    await enter(cameUp);
    element.disabled = false;
    show([]);
  }

  function key(value, { label, face }) {
    const onclick = () => {
      show([...tapped, value]);
      if (tapped.length === count) submit(tapped);
    };
    return h("button", { onclick, value, "aria-label": label }, face);
  }

  const cardKeys = () =>
    [...new Set(cards.map((card) => card.suit))].map((suit) =>
      h(
        "div.keys",
        {},
        cards.filter((card) => card.suit === suit).map((card) => key(card.name, smallCard(card))),
      ),
    );

  function faceKeys({ sides }) {
    const faces = Array.from({ length: sides }, (_, at) => at + 1);
    return h(
      "div.keys.faces",
      {},
      faces.map((face) => key(face, smallDie(face, sides))),
    );
  }

  // The keys are drawn again only for another kind of die, so that they stay under the finger.
  let drawnSides = null;
  function show(latest) {
    tapped = latest;
    const die = dice[Math.min(tapped.length, count - 1)];
    if (drawnSides !== die?.sides) fill(keys, die ? faceKeys(die) : cardKeys());
    drawnSides = die?.sides;
    for (const button of keys.querySelectorAll("button"))
      button.disabled = tapped.includes(button.value) && !die;
    const next = die ? `${die.label} d${die.sides}`.trim() : "card";
    const place = Math.min(tapped.length + 1, count);
    const given = tapped.length > 0 && [" So far: ", h("b", {}, tapped.join(" "))];
    fill(soFar, `Tap the ${next}: number ${place} of ${count}.`, given);
  }

  show([]);
  return element;
}
