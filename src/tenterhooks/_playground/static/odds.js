// The odds panel: the reader chooses a question, and gets a sentence, figures and a chart.

import { chart, rollTable } from "./charts.js";
import { field, fill, folded, form, h, refill } from "./dom.js";
import { same } from "./state.js";

const POLICY =
  "These odds are for a new game. A player who fails takes any offer, such as a redraw, and " +
  "every prompt gets its first answer.";

export function oddsPanel(state, actions) {
  const headline = h("p.headline", { role: "status" });
  const progress = h("progress", { max: 1, "aria-label": "Working out the odds" });
  const offered = h("select", { onchange: () => actions.ask(JSON.parse(offered.value)) });
  const own = ownQuestionForm(actions);
  const body = h("div.odds");
  const option = (title, query, chosen) =>
    h("option", { value: JSON.stringify(query), selected: same(query, chosen) }, title);

  state.watch(["odds"], ({ odds }) => {
    if (!odds?.offered) return;
    const isOwn = !odds.offered.some((it) => same(it.query, odds.query));
    fill(
      offered,
      odds.offered.map((it) => option(it.title, it.query, odds.query)),
      isOwn && option(odds.answer?.title ?? "Your own question", odds.query, odds.query),
    );
    own.show(odds);
  });
  state.watch(["odds", "pinned"], ({ odds, pinned }) => {
    const label = pinned ? "Unpin" : "Pin these odds to compare";
    const pin = h("button", { onclick: () => actions.pin(!pinned) }, label);
    refill(
      body,
      odds?.answer && [h("small", {}, POLICY), answerShown(odds.answer, pinned), h("p", {}, pin)],
    );
  });
  state.watch(["odds", "oddsProgress", "rulesProblem"], ({ odds, oddsProgress, rulesProblem }) => {
    Object.assign(progress, { hidden: !oddsProgress, value: oddsProgress?.done ?? 0 });
    body.classList.toggle("th-stale", Boolean(oddsProgress || rulesProblem));
    const retry = h("button", { onclick: () => actions.retryOdds() }, "Try again");
    let text = odds?.answer?.headline;
    if (rulesProblem) text = `The rules have not changed. ${rulesProblem.message}`;
    else if (oddsProgress?.isEstimating)
      text = "These odds cannot be exact, so they are being estimated…";
    else if (oddsProgress) text = "Working out the odds…";
    else if (odds?.fault) return fill(headline, `There are no odds. ${odds.fault.message} `, retry);
    else if (odds?.answer.estimate) text += " That is an estimate.";
    if (headline.textContent !== text) fill(headline, text);
  });

  return {
    summary: h("div.summary", {}, headline, progress),
    element: h(
      "div",
      {},
      field("Question", offered),
      folded("Ask your own question", own.element),
      body,
    ),
  };
}

function answerShown({ estimate, rolls, figures, label, curves, title }, pinned) {
  const other = pinned?.title === title ? pinned : null;
  const row = (name) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, figures[name]),
      other && h("td", {}, other.figures[name]),
    );
  const header =
    other &&
    h(
      "tr",
      {},
      ["", "Now", "Pinned"].map((it) => h("th", { scope: "col" }, it)),
    );
  const games = `Estimated from ${estimate?.games} simulated games. Why?`;
  return [
    estimate && h("details.estimate", {}, h("summary", {}, games), estimate.reason),
    rolls
      ? rollTable(rolls, other?.rolls)
      : [
          h("table.figures", {}, header, Object.keys(figures).map(row)),
          Object.values(curves)[0].length > 2 && chart(label, curves, other?.curves),
        ],
    pinned && h("p", {}, h("b", {}, "Pinned: "), `${pinned.rules}. ${pinned.headline}`),
  ];
}

function ownQuestionForm(actions) {
  const plan = h("input", { type: "text", required: true, autocapitalize: "off" });
  const measures = h("select");
  const submit = () => actions.ask({ ...JSON.parse(measures.value), plan: plan.value.trim() });
  const element = form(
    "form",
    submit,
    h("div.row", {}, field("What is played", plan), field("What to count", measures)),
    h("small", {}, 'Write a plan such as "pull", "roll 4 cut 1", or "12x do task pulls 3; pull".'),
    h("p", {}, h("button", { type: "submit" }, "Ask")),
  );

  function show({ query, countable }) {
    const option = (title, measure, of = "") => {
      const selected = measure === query.measure && of === query.of;
      return h("option", { value: JSON.stringify({ measure, of }), selected }, title);
    };
    plan.value = query.plan;
    fill(
      measures,
      countable.map((it) => option(`Repeats until: ${it}`, "until", it)),
      option("Repeats until no more can be made", "lasts"),
      countable.map((it) => option(`The total of: ${it}`, "total", it)),
      option("The players who are left", "survivors"),
      option("A table of every pool and Cut", "rolls"),
    );
  }

  return { element, show };
}
