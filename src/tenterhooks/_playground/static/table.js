// Draws the table: the latest result and the danger, the piles and counters, and the log.

import { fill, h } from "./dom.js";
import { cardBack, piecesOf } from "./pieces.js";
import { sentences } from "./real.js";

const MANY_PIECES = 10;
// Of a deed's pulls, only the last few are drawn.
const MOST_PULLS = 3;
// At this danger, the felt is as red as it gets.
const DEADLY = 0.4;

export function feltPanel(state) {
  const stage = h("div.stage");
  const said = h("p.said", { role: "status" });
  const counters = h("ul.chips", { "aria-label": "Counters" });
  const meter = h("div.danger");
  const toDo = h("p.to-do.lines", { role: "status", "aria-label": "Real cards" });
  const element = h("div.felt", {}, meter, stage, said, toDo, counters);

  state.watch(["view"], ({ view }) => {
    const { latest, story, cards, danger, instructions, asked } = view;
    const usesDeck = ["pull", "none"].includes(view.leads_with);
    const inner = (latest?.results ?? []).filter(
      (made, at, all) => made.kind === "roll" || at >= all.length - MOST_PULLS,
    );
    const pieces = [
      ...(latest ? piecesOf(latest, cards) : []),
      ...inner.flatMap((made) => piecesOf(made, cards, made.player)),
    ];
    fill(stage, pieces.length || !usesDeck ? pieces : cardBack());
    stage.classList.toggle("th-crowded", pieces.length > MANY_PIECES);
    stage.style.setProperty("--pieces", Math.max(pieces.length, 1));
    const isLayingOut = instructions?.moves === null;
    fill(toDo, sentences(isLayingOut ? instructions.layout : (instructions?.moves ?? [])));
    fill(said, sentences(latest ? story : isLayingOut ? [] : [firstWords(view)]));
    // On a phone, the cards to tap or to lay out need the room.
    stage.hidden = Boolean(isLayingOut || asked?.cards.length || (asked && !pieces.length));
    element.classList.toggle("th-brief", Boolean(asked && stage.hidden));
    // A deed's last roll does not say how the deed went.
    const last = inner.at(-1)?.kind === "pull" ? inner.at(-1) : latest;
    said.dataset.result = last?.provisional ?? last?.verdict ?? last?.outcome ?? "";

    fill(counters, [...view.reports, ...view.facts.filter((fact) => fact.is_counter)].map(chip));

    const isShown = usesDeck || last?.kind === "pull";
    const heat = isShown ? Math.min((danger ?? 0) / DEADLY, 1) : 0;
    element.style.setProperty("--heat", `${Math.round(100 * heat)}%`);
    meter.hidden = !isShown || Boolean(asked) || !view.players.length;
    fill(
      meter,
      danger === null
        ? "Only the host knows the danger."
        : [
            h(
              "span",
              {},
              "Danger: ",
              h("b", {}, `${Math.round(100 * danger)}%`),
              " of the deck fails",
            ),
            h("i", { "aria-hidden": "true" }),
          ],
    );
  });
  return element;
}

function firstWords({ leads_with: lead, fail_on: highest }) {
  const failing = highest === 2 ? "A 2 fails" : `A ${highest} or lower fails`;
  if (lead === "deed") return "Choose whose go it is, and what they do.";
  return lead === "roll"
    ? "Roll for a risky act. Cut removes your highest dice, and the best one left decides."
    : `Pull a card for a risky act. ${failing}. Only successes leave the deck, so the danger grows.`;
}

export const chip = ({ name, value, is_counter: isCounter }) =>
  h(`li.${isCounter ? "counter" : ""}`, {}, `${name} `, h("b", {}, value));

export function factsPanel(state) {
  const list = h("ul.chips", { "aria-label": "Piles" });
  state.watch(["view"], ({ view }) =>
    fill(list, view.facts.filter((fact) => !fact.is_counter).map(chip)),
  );
  return list;
}

export function logPanel(state, actions) {
  const list = h("ol.log", { "aria-label": "Log, newest first", tabindex: 0 });
  const more = h("button", { onclick: () => actions.showWholeLog() });
  state.watch(["view"], ({ view: { log, log_length: length } }) => {
    fill(
      list,
      log.toReversed().map((text) => h("li", {}, text)),
    ).hidden = !length;
    more.hidden = log.length === length;
    more.textContent = `Show all ${length} entries`;
  });
  return h("div", {}, list, more);
}
