// The odds panel: the reader chooses a question, and gets a sentence, figures and a chart.

import { chart, rollTable } from "./charts.js";
import { field, fill, folded, form, h, refill } from "./dom.js";
import { same } from "./state.js";

export function oddsPanel(state, actions) {
  const headline = h("p.headline", { role: "status" });
  const progress = h("progress", { max: 1, "aria-label": "Working out the odds" });
  const offered = h("select", { onchange: () => actions.ask(JSON.parse(offered.value)) });
  const policies = h("select", { onchange: () => actions.choosePolicy(policies.value) });
  const unanswered = h("p.problem", { role: "status" });
  const own = ownQuestionForm(actions);
  const body = h("div.odds");
  const option = (title, query, chosen) =>
    h("option", { value: JSON.stringify(query), selected: same(query, chosen) }, title);

  state.watch(["odds"], ({ odds }) => {
    if (!odds?.offered) return;
    const query = odds.query ?? odds.asked;
    const isOwn = !odds.offered.some((each) => same(each.query, query));
    fill(
      offered,
      odds.offered.map((each) => option(each.title, each.query, query)),
      isOwn && option(odds.answer?.title ?? "Your own question", query, query),
    );
    if (odds.policies)
      fill(
        policies,
        odds.policies.map(({ name, title }) =>
          h("option", { value: name, selected: name === odds.policy }, title),
        ),
      );
    const drop = h("button", { onclick: () => actions.ask(null) }, "Drop my question");
    const standsIn = "Your question has no odds under these rules, so the usual one stands in.";
    fill(unanswered, odds.answer && odds.fault && [`${standsIn} ${odds.fault.message} `, drop]);
    own.show(odds);
  });
  state.watch(["odds", "pinned"], ({ odds, pinned }) => {
    const label = pinned ? "Unpin" : "Pin these odds to compare";
    const pin = h("button", { onclick: () => actions.pin(!pinned) }, label);
    refill(
      body,
      odds?.answer && answerShown(odds.answer, canCompare(odds.answer, pinned) ? pinned : null),
      pinned && aboutPinned(pinned, odds?.answer),
      (pinned || odds?.answer) && h("p", {}, pin),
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
    else if (odds && !odds.answer)
      return fill(headline, `There are no odds. ${odds.fault.message} `, retry);
    else if (odds?.answer.estimate) text += " That is an estimate.";
    if (headline.textContent !== text) fill(headline, text);
  });

  return {
    summary: h("div.summary", {}, headline, progress),
    element: h(
      "div",
      {},
      unanswered,
      field("Question about a new game", offered),
      field("How players choose", policies),
      h("small", {}, "Unless that says otherwise, a prompt gets its first answer."),
      folded("Ask your own question", own.element),
      body,
    ),
  };
}

// Two answers can be compared if they count the same thing, whatever their plans and policies.
const canCompare = (answer, pinned) =>
  answer.rolls ? Boolean(pinned?.rolls) : answer.label === pinned?.label;

function aboutPinned(pinned, answer) {
  const { rules, headline, title, choices } = pinned;
  const isApart = answer && !canCompare(answer, pinned);
  return [
    h(
      "p",
      {},
      h("b", {}, "Pinned: "),
      `${rules}. ${headline}`,
      h("small", {}, title, choices && `. ${choices}`),
    ),
    isApart && h("p.notice", {}, "The pinned odds count something else, so they are not compared."),
  ];
}

function answerShown({ estimate, rolls, figures, label, curves, lastPull }, other) {
  // Both sides of a comparison are drawn as far as both have been worked out.
  const end = Math.min(lastPull ?? Infinity, other?.lastPull ?? Infinity);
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
      ["", "Now", "Pinned"].map((title) => h("th", { scope: "col" }, title)),
    );
  const games = `Estimated from ${estimate?.games} simulated games. Why?`;
  return [
    estimate && h("details.estimate", {}, h("summary", {}, games), estimate.reason),
    rolls
      ? rollTable(rolls, other?.rolls)
      : [
          h("table.figures", {}, header, Object.keys(figures).map(row)),
          Object.values(curves)[0].length > 2 && chart(label, curves, other?.curves ?? {}, end),
        ],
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

  function show({ asked: query, countable }) {
    const option = (title, measure, of = "") => {
      const selected = measure === query.measure && of === query.of;
      return h("option", { value: JSON.stringify({ measure, of }), selected }, title);
    };
    plan.value = query.plan;
    fill(
      measures,
      countable.map((name) => option(`Repeats until: ${name}`, "until", name)),
      option("Repeats until no more can be made", "lasts"),
      countable.map((name) => option(`The total of: ${name}`, "total", name)),
      option("The players who are left", "survivors"),
      option("A table of every pool and Cut", "rolls"),
    );
  }

  return { element, show };
}
