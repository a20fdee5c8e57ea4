// Draws odds: curves, and a table of rolls.

import { fill, h } from "./dom.js";

const OUTCOMES = { victory: "Victory", struggle: "Struggle", disaster: "Disaster" };
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const [WIDTH, HEIGHT, LEFT, RIGHT, BOTTOM, TOP] = [360, 190, 38, 12, 30, 8];
// With no more points than this, each one is marked.
const FEW_POINTS = 15;

function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(100 * chance)}%`;
}

// A reading has one more digit. Only the impossible is 0%, and only the certain 100%.
function finePercent(chance) {
  if (chance > 0 && chance < 0.0005) return "<0.1%";
  return chance < 1 && chance >= 0.9995 ? ">99.9%" : `${Number((100 * chance).toFixed(1))}%`;
}

// Returns a round step, such as 0.05 or 20, that divides a range into at most `most` parts.
function roundStep(range, most) {
  const power = 10 ** Math.floor(Math.log10(range / most));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => range / step <= most);
}

function multiples(step, low, high) {
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, at) => (first + at) * step,
  );
}

const endingAt = (end, curves) =>
  Object.fromEntries(
    Object.entries(curves).map(([name, curve]) => [
      name,
      curve.filter(([number]) => number <= end),
    ]),
  );

// Says what each curve is at one number. A curve that does not reach it is left out.
function reading(number, curves, pinned) {
  const chanceIn = (curve) => curve?.find(([at]) => at === number)?.[1];
  return Object.keys(curves).map((name) => {
    const [now, then] = [chanceIn(curves[name]), chanceIn(pinned[name])];
    const figures = [now >= 0 && finePercent(now), then >= 0 && `pinned ${finePercent(then)}`];
    return (
      figures.some(Boolean) && h("span", {}, `${name}: ${figures.filter(Boolean).join(", ")}. `)
    );
  });
}

// Each of the sets of curves maps a name to a list of [number, chance]. They are drawn up to `end`.
export function chart(label, wholeCurves, wholePinned, end) {
  const [curves, pinned] = [endingAt(end, wholeCurves), endingAt(end, wholePinned)];
  const points = [curves, pinned].flatMap(Object.values).flat();
  const [numbers, chances] = [0, 1].map((side) => points.map((point) => point[side]));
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
  const marker = h("line.marker", { y1: TOP, y2: HEIGHT - BOTTOM, visibility: "hidden" });
  const readout = h("p.readout.lines", { role: "status" }, "Tap the chart to read a value.");
  const values = [...new Set(numbers)].toSorted((one, other) => one - other);
  let marked = 0;

  function mark(place) {
    marked = Math.min(Math.max(place, 0), values.length - 1);
    const number = values[marked];
    for (const name of ["x1", "x2"]) marker.setAttribute(name, x(number));
    marker.removeAttribute("visibility");
    fill(readout, h("b", {}, `At ${number}: `), reading(number, curves, pinned));
  }

  function point({ clientX }) {
    const { left, width } = picture.getBoundingClientRect();
    const distances = values.map((number) =>
      Math.abs(left + (x(number) * width) / WIDTH - clientX),
    );
    mark(distances.indexOf(Math.min(...distances)));
  }

  const picture = h(
    "svg.chart",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": `${label}. ${spoken.join(". ")}`,
      tabindex: 0,
      onpointerdown: point,
      onpointermove: point,
      onkeydown: ({ key }) => key in STEPS && mark(marked + STEPS[key]),
    },
    grid,
    ticks.map((tick) => text(`${tick}`, x(tick), HEIGHT - 16, "middle")),
    text(label, WIDTH / 2, HEIGHT - 2, "middle"),
    lines(curves, ""),
    lines(pinned, "pinned"),
    marker,
  );
  return [
    picture,
    legend({
      ...Object.fromEntries(names),
      ...(Object.keys(pinned).length && { pinned: "Pinned" }),
    }),
    readout,
  ];
}

const outcomesOf = (roll) =>
  roll.impossible
    ? "This roll cannot be made."
    : `${Object.entries(OUTCOMES)
        .map(([key, name]) => `${name} ${finePercent(roll[key])}`)
        .join(", ")}.`;

function cell(roll, pinned, readout) {
  const onfocus = () =>
    fill(
      readout,
      h("b", {}, `${roll.pool} at Cut ${roll.cut}: `),
      h("span", {}, `${outcomesOf(roll)} `),
      pinned && h("span", {}, `Pinned: ${outcomesOf(pinned)}`),
    );
  const readable = { tabindex: 0, onfocus, onclick: onfocus };
  const was =
    pinned && h("small", {}, `pinned ${pinned.impossible ? "–" : percent(pinned.success)}`);
  if (roll.impossible) return h("td", readable, "–", was);
  const parts = Object.keys(OUTCOMES).map((name) =>
    h(`i.${name}`, { style: `flex-grow:${roll[name].toFixed(4)}` }),
  );
  const bar = h("span.bar", { role: "img", "aria-label": outcomesOf(roll) }, parts);
  const tags = Object.keys(roll).filter((key) => /^tag:[^_]*$/.test(key) && roll[key] > 0);
  const tagged = tags.map((key) => h("small", {}, `${key.slice(4)} ${percent(roll[key])}`));
  const success = percent(roll.success);
  const isBound = /^[<>]/.test(success); // "≈>99%" would be hard to read.
  return h("td", readable, roll.estimate && !isBound ? `≈${success}` : success, bar, tagged, was);
}

export function rollTable(rolls, pinned) {
  const readout = h("p.readout.lines", { role: "status" }, "Tap a roll to read its outcomes.");
  const distinct = (key) => [...new Set(rolls.map((roll) => roll[key]))];
  const rows = distinct("pool").map((pool) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, `${pool}`),
      rolls.map((roll, at) => roll.pool === pool && cell(roll, pinned?.[at], readout)),
    ),
  );
  const header = ["Dice", ...distinct("cut").map((cut) => `Cut ${cut}`)].map((title) =>
    h("th", { scope: "col" }, title),
  );
  const caption = h("caption", {}, "The chance that a roll succeeds");
  return [
    h("table.rolls", {}, caption, h("thead", {}, h("tr", {}, header)), h("tbody", {}, rows)),
    legend(OUTCOMES),
    readout,
  ];
}

const legend = (names) =>
  h(
    "p.legend",
    {},
    Object.entries(names).map(([style, text]) => h("span", {}, h(`i.${style}`), text)),
  );
