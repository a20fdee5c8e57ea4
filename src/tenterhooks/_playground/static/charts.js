// Draws odds: curves, and a table of rolls.

import { h } from "./dom.js";

const OUTCOMES = ["victory", "struggle", "disaster"];
const [WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM, TOP] = [360, 190, 38, 12, 30, 8];
// With no more points than this, each one is marked.
const FEW_POINTS = 15;

function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(100 * chance)}%`;
}

// Returns a round step, such as 0.05 or 20, that divides a range into at most `most` parts.
function roundStep(range, most) {
  const power = 10 ** Math.floor(Math.log10(range / most));
  return [1, 2, 5, 10].map((it) => it * power).find((step) => range / step <= most);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, at) => (first + at) * step,
  );
}

// Each of `curves` and `pinned` maps a name to a list of [number, chance].
export function chart(label, curves, pinned = {}) {
  const points = [curves, pinned].flatMap(Object.values).flat();
  const [numbers, chances] = [0, 1].map((side) => points.map((it) => it[side]));
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)];
  const [span, tallest] = [Math.max(high - low, 1), Math.max(...chances, 0.04)];
  const rise = roundStep(tallest, 5);
  const top = Math.ceil(tallest / rise) * rise;
  const x = (number) => LEFT + ((number - low) / span) * (WIDTH - LEFT - RIGHT);
  const y = (chance) => HEIGHT - BOTTOM - (chance / top) * (HEIGHT - BOTTOM - TOP);
  const text = (words, x, y, anchor) => h("text", { x, y, "text-anchor": anchor }, words);
  const grid = multiples(rise, 0, top).map((chance) => [
    h("line", { x1: LEFT, x2: WIDTH - RIGHT, y1: y(chance), y2: y(chance) }),
    text(`${Math.round(100 * chance)}%`, LEFT - 5, y(chance) + 4, "end"),
  ]);
  const ticks = multiples(Math.max(roundStep(span, 8), 1), low, high);
  const lines = (named, style) =>
    Object.values(named).map((curve, at) => [
      h(`polyline.curve${at}.${style}`, {
        points: curve.map(([a, b]) => `${x(a)},${y(b)}`).join(" "),
      }),
      curve.length <= FEW_POINTS &&
        curve.map(([a, b]) => h(`circle.curve${at}`, { cx: x(a), cy: y(b), r: 3 })),
    ]);
  const spoken = Object.entries(curves).map(([name, curve]) => {
    const marked = curve.filter(([number]) => ticks.includes(number));
    return `${name}: ${marked.map(([number, chance]) => `${number}, ${percent(chance)}`).join("; ")}`;
  });
  const names = Object.keys(curves).map((name, at) => [`curve${at}`, name]);
  return [
    h(
      "svg.chart",
      {
        viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
        role: "img",
        "aria-label": `${label}. ${spoken.join(". ")}`,
      },
      grid,
      ticks.map((it) => text(`${it}`, x(it), HEIGHT - 16, "middle")),
      text(label, WIDTH / 2, HEIGHT - 2, "middle"),
      lines(curves, ""),
      lines(pinned, "pinned"),
    ),
    legend({
      ...Object.fromEntries(names),
      ...(Object.keys(pinned).length && { pinned: "Pinned" }),
    }),
  ];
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

export function rollTable(rolls, pinned) {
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
  return [
    h("table.rolls", {}, caption, h("thead", {}, h("tr", {}, header)), h("tbody", {}, rows)),
    legend({ victory: "Victory", struggle: "Struggle", disaster: "Disaster" }),
  ];
}

const legend = (names) =>
  h(
    "p.legend",
    {},
    Object.entries(names).map(([style, text]) => h("span", {}, h(`i.${style}`), text)),
  );
