// The form for choosing rules and their settings. It is built from the catalogue.

import { field, fill, h, newId } from "./dom.js";
import { inputsFor, only } from "./forms.js";
import { same } from "./state.js";

export function rulesForm(state, actions) {
  const ranks = Array.from({ length: 9 }, (_, at) => h("option", {}, `${at + 2}`));
  const failOn = h("select", {}, ranks);
  const seed = h("input", { type: "text", placeholder: "random", size: 8 });
  const problem = h("p.problem", { role: "alert" });
  const list = h("ul.rules");
  const inPlay = h(
    "p.notice",
    {},
    "A game is under way. A change here is made in it too, and Undo takes it back.",
  );
  state.watch(["latest"], ({ latest }) => (inPlay.hidden = !latest));
  const element = h(
    "form",
    { onchange: changed, onsubmit: (event) => event.preventDefault(), "aria-label": "Rules" },
    inPlay,
    h("div.row", {}, field("Cards fail up to", failOn), field("Seed for a new game", seed)),
    problem,
    list,
  );
  let [rows, drawn] = [[], null];

  function row(entry, options) {
    const note = h("p.problem", { id: newId(), role: "alert" });
    const box = h("input", {
      type: "checkbox",
      checked: Boolean(options),
      "aria-describedby": note.id,
    });
    // An option for one call is no setting of the table's. It is under Play, with its call.
    const isPerCall = (name) =>
      entry.options.some((it) => it.name === name && it.per && !it.required);
    const perCall = Object.entries(options ?? {}).filter(([name]) => isPerCall(name));
    const inputs = inputsFor(
      only(entry.schema, (name) => !isPerCall(name)),
      options ?? {},
    );
    const read = () => ({ ...Object.fromEntries(perCall), ...inputs.read() });
    const fields = h("div.options", { hidden: !options }, inputs.elements);
    const waits = h(
      "p.notice",
      { hidden: true },
      "Part of this change waits for a new game. ",
      h("button", { onclick: () => actions.startGame({}) }, "Start one"),
    );
    const label = h("label", {}, box, h("b", {}, entry.name));
    const item = h("li", {}, label, h("small", {}, entry.summary), note, waits, fields);
    return { entry, box, read, fields, note, waits, item };
  }

  function read() {
    const on = rows.filter((it) => it.box.checked).map((it) => [it.entry.name, it.read()]);
    return { fail_on: Number(failOn.value), rules: Object.fromEntries(on) };
  }

  function changed({ target }) {
    for (const { box, fields } of rows) fields.hidden = !box.checked;
    const rules = read();
    const isOn = (name) => Object.hasOwn(rules.rules, name);
    // The rule that was just switched is tried first, so that a note appears beside it.
    const on = rows
      .filter((it) => it.box.checked)
      .toSorted((a, b) => (b.box === target) - (a.box === target));
    for (const { entry } of on) {
      const need = entry.needs.find((name) => !isOn(name));
      const clash = entry.excludes.find(isOn);
      const message = need
        ? `${entry.name} needs ${need}. Switch that on too.`
        : `${entry.name} cannot be used with ${clash}. Switch one off.`;
      if (need || clash) return actions.refuseRules({ message, rule: entry.name });
    }
    actions.changeRules(
      { rules, seed: seed.value.trim() },
      on.find((it) => it.box === target)?.entry.name,
    );
  }

  state.watch(["catalogue", "settings", "rulesProblem", "awaitsReset", "gameWorker"], (now) => {
    const { catalogue, settings, rulesProblem, awaitsReset, gameWorker } = now;
    // The form is left alone while the reader's own changes are being made, or have been refused.
    const isOutOfDate = !same(catalogue, drawn) || (!rulesProblem && !same(read(), settings.rules));
    if (isOutOfDate && (gameWorker === "idle" || !drawn)) draw(catalogue, settings);
    const beside = rows.find((it) => it.entry.name === rulesProblem?.rule)?.note ?? problem;
    for (const note of [problem, ...rows.map((it) => it.note)])
      note.textContent = note === beside ? (rulesProblem?.message ?? "") : "";
    for (const { entry, waits } of rows) waits.hidden = !awaitsReset.includes(entry.name);
  });

  function draw(catalogue, settings) {
    const chosen = settings.rules.rules;
    [drawn, failOn.value, seed.value] = [catalogue, settings.rules.fail_on, settings.seed];
    const isOn = ({ name }) => Object.hasOwn(chosen, name);
    const order = (entry) => (catalogue.own.includes(entry.name) ? 0 : isOn(entry) ? 1 : 2);
    const usable = catalogue.entries
      .filter((it) => !it.error)
      .toSorted((a, b) => order(a) - order(b));
    rows = usable.map((entry) => row(entry, isOn(entry) ? chosen[entry.name] : null));
    fill(
      list,
      rows.map((it) => it.item),
    );
  }

  return element;
}
