// Shows the odds: a sentence, a chart of the deck's curves, and a table of rolls.

import { fill, h } from "./dom.js";

const CURVES = { failure: "this pull fails", first_failure: "it is the first to fail" };
const OUTCOMES = ["victory", "struggle", "disaster"];
const [WIDTH, HEIGHT, LEFT, BOTTOM, TOP] = [360, 190, 38, 30, 8];

function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(100 * chance)}%`;
}

function sentence(deck) {
  if (!deck) return "These rules allow no plain pull.";
  const { median_first_failure: median, pulls, estimate } = deck;
  const text = median
    ? `The first failure comes around pull ${median}`
    : `Most games get through ${pulls.length} pulls with no failure`;
  return `${text}${estimate ? " (an estimate)" : ""}.`;
}

function chart(deck, pinned) {
  const decks = [deck, pinned].filter(Boolean);
  const highest = Math.max(...decks.flatMap((it) => it.pulls.map((pull) => pull.failure)));
  const top = Math.max(Math.ceil(highest * 5) / 5, 0.2);
  const x = (pull) => LEFT + ((pull - 1) / (deck.pulls.length - 1)) * (WIDTH - LEFT - 10);
  const y = (chance) => HEIGHT - BOTTOM - (chance / top) * (HEIGHT - BOTTOM - TOP);
  const grid = [0, 1, 2, 3, 4]
    .map((step) => (top * step) / 4)
    .map((chance) => [
      h("line", { x1: LEFT, x2: WIDTH - 10, y1: y(chance), y2: y(chance) }),
      h("text", { x: LEFT - 5, y: y(chance) + 4, "text-anchor": "end" }, percent(chance)),
    ]);
  const marked = deck.pulls.filter(({ pull }) => pull === 1 || pull % 5 === 0);
  const ticks = marked.map(({ pull }) =>
    h("text", { x: x(pull), y: HEIGHT - 16, "text-anchor": "middle" }, `${pull}`),
  );
  const lines = decks.flatMap((it) =>
    Object.keys(CURVES).map((curve) => {
      const points = it.pulls.map((pull) => `${x(pull.pull)},${y(pull[curve])}`).join(" ");
      return h(`polyline.${curve}.${it === deck ? "" : "pinned"}`, { points });
    }),
  );
  const spoken = marked.map((it) => `pull ${it.pull}, ${percent(it.failure)}`).join("; ");
  return h(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `The chance of failing: ${spoken}`,
    },
    grid,
    ticks,
    h("text", { x: WIDTH / 2, y: HEIGHT - 2, "text-anchor": "middle" }, "pull"),
    lines,
  );
}

function cell(roll, pinned) {
  const was =
    pinned && h("small", {}, `pinned ${pinned.impossible ? "–" : percent(pinned.success)}`);
  if (roll.impossible) return h("td", { title: "This roll cannot be made." }, "–", was);
  const spoken = OUTCOMES.map((name) => `${name} ${percent(roll[name])}`).join(", ");
  const parts = OUTCOMES.map((name) =>
    h(`i.${name}`, { style: `flex-grow:${roll[name].toFixed(4)}` }),
  );
  const bar = h("span.bar", { role: "img", "aria-label": spoken }, parts);
  const tags = Object.keys(roll).filter((key) => /^tag:[^_]*$/.test(key) && roll[key] > 0);
  const tagged = tags.map((key) => h("small", {}, `${key.slice(4)} ${percent(roll[key])}`));
  const success = percent(roll.success);
  const isBound = /^[<>]/.test(success); // "≈>99%" would be hard to read.
  return h(
    "td",
    { title: spoken },
    roll.estimate && !isBound ? `≈${success}` : success,
    bar,
    tagged,
    was,
  );
}

function rollTable(rolls, pinned) {
  const distinct = (key) => [...new Set(rolls.map((roll) => roll[key]))];
  const rows = distinct("pool").map((pool) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, `${pool}`),
      rolls.map((it, at) => it.pool === pool && cell(it, pinned?.[at])),
    ),
  );
  const header = ["Dice", ...distinct("cut").map((cut) => `Cut ${cut}`)].map((it) =>
    h("th", { scope: "col" }, it),
  );
  const caption = h("caption", {}, "The chance that a roll succeeds");
  return h("table.rolls", {}, caption, h("thead", {}, h("tr", {}, header)), h("tbody", {}, rows));
}

const legend = (names) =>
  h(
    "p.legend",
    {},
    Object.entries(names).map(([style, text]) => h("span", {}, h(`i.${style}`), text)),
  );

export function oddsPanel({ retry }) {
  const headline = h("p.headline", { role: "status" });
  const progress = h("progress", { max: 1, "aria-label": "Working out the odds", hidden: true });
  const body = h("div.odds");
  const pin = h("button", { onclick: togglePin });
  const jump = h("button.jump", { onclick: () => body.scrollIntoView() }, "See the chart");
  let [odds, pinned] = [null, null];

  function togglePin() {
    pinned = pinned ? null : odds;
    show(odds);
    pin.focus();
  }

  function show(latest) {
    odds = latest;
    progress.hidden = true;
    body.classList.remove("th-stale");
    headline.textContent = sentence(odds.deck);
    pin.textContent = pinned ? "Unpin" : "Pin these odds to compare";
    fill(
      body,
      odds.refusal &&
        h(
          "details.estimate",
          {},
          h("summary", {}, `Some of these are estimates, from ${odds.games} simulated games.`),
          odds.refusal,
        ),
      odds.deck && chart(odds.deck, pinned?.deck),
      legend({ ...CURVES, ...(pinned && { pinned: "pinned" }) }),
      pinned && h("p", {}, h("b", {}, "Pinned: "), `${pinned.rules}. ${sentence(pinned.deck)}`),
      h("p", {}, pin),
      rollTable(odds.rolls, pinned?.rolls),
      legend({ victory: "Victory", struggle: "Struggle", disaster: "Disaster" }),
      h(
        "small",
        {},
        "These odds assume that a player who fails takes any offer, such as a redraw.",
      ),
    );
  }

  function showProgress(done, estimating) {
    Object.assign(progress, { hidden: false, value: done });
    body.classList.add("th-stale");
    const text = estimating
      ? "These odds cannot be worked out exactly, so they are being estimated…"
      : "Working out the odds…";
    if (headline.textContent !== text) headline.textContent = text;
  }

  function showProblem(message, canRetry) {
    progress.hidden = true;
    body.classList.add("th-stale");
    fill(headline, message, " ", canRetry && h("button", { onclick: retry }, "Try again"));
  }

  return {
    summary: h("div.summary", {}, headline, progress, jump),
    element: body,
    show,
    showProgress,
    showProblem,
  };
}
