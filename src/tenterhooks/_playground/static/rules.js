// The form for choosing rules and their settings. It is built from the catalogue.

import { field, fill, h, newId } from "./dom.js";
import { inputsFor, only } from "./forms.js";
import { same } from "./state.js";

const waitsForNewGame = (text, actions) =>
  h(
    "p.notice",
    { hidden: true },
    text,
    h("button", { onclick: () => actions.startGame({}) }, "Start one"),
  );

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
  state.watch(["hasBegun"], ({ hasBegun }) => (inPlay.hidden = !hasBegun));
  const seedWaits = waitsForNewGame("This seed is not in use. It waits for a new game. ", actions);
  state.watch(["seedWaits"], (now) => (seedWaits.hidden = !now.seedWaits));
  const element = h(
    "form",
    { onchange: changed, onsubmit: (event) => event.preventDefault(), "aria-label": "Rules" },
    inPlay,
    h("div.row", {}, field("Cards fail up to", failOn), field("Seed for a new game", seed)),
    seedWaits,
    problem,
    list,
  );
  let rows = [];
  // The catalogue, rules and seed that the form shows, and how many of its changes are on their way.
  let [shown, sending] = [null, 0];
  const toShow = ({ catalogue, settings: { rules, seed } }) => ({ catalogue, rules, seed });

  function row(entry, options) {
    const note = h("p.problem", { id: newId(), role: "alert" });
    const box = h("input", {
      type: "checkbox",
      checked: Boolean(options),
      "aria-describedby": note.id,
    });
    // An option for one call is no setting of the table's. It is under Play, with its call.
    const isPerCall = (name) =>
      entry.options.some((option) => option.name === name && option.per && !option.required);
    const perCall = Object.entries(options ?? {}).filter(([name]) => isPerCall(name));
    const inputs = inputsFor(
      only(entry.schema, (name) => !isPerCall(name)),
      options ?? {},
    );
    const read = () => ({ ...Object.fromEntries(perCall), ...inputs.read() });
    const fields = h("div.options", { hidden: !options }, inputs.elements);
    const waits = waitsForNewGame("Part of this change waits for a new game. ", actions);
    const label = h("label", {}, box, h("b", {}, entry.name));
    const item = h("li", {}, label, h("small", {}, entry.summary), note, waits, fields);
    return { entry, box, read, fields, note, waits, item };
  }

  function read() {
    const on = rows.filter((row) => row.box.checked).map((row) => [row.entry.name, row.read()]);
    return { fail_on: Number(failOn.value), rules: Object.fromEntries(on) };
  }

  async function changed({ target }) {
    for (const { box, fields } of rows) fields.hidden = !box.checked;
    const rules = read();
    const isOn = (name) => Object.hasOwn(rules.rules, name);
    // The rule that was just switched is tried first, so that a note appears beside it.
    const on = rows
      .filter((row) => row.box.checked)
      .toSorted((a, b) => (b.box === target) - (a.box === target));
    for (const { entry } of on) {
      const need = entry.needs.find((name) => !isOn(name));
      const clash = entry.excludes.find(isOn);
      const message = need
        ? `${entry.name} needs ${need}. Switch that on too.`
        : `${entry.name} cannot be used with ${clash}. Switch one off.`;
      if (!need && !clash) continue;
      shown = { ...shown, rules };
      return actions.refuseRules({ message, rule: entry.name });
    }
    const chosen = { rules, seed: seed.value.trim() };
    sending += 1;
    const { ok } = await actions.changeRules(
      chosen,
      on.find((row) => row.box === target)?.entry.name,
    );
    sending -= 1;
    shown = ok ? toShow(state.now) : { ...shown, ...chosen };
  }

  state.watch(["catalogue", "settings", "rulesProblem", "awaitsReset"], (now) => {
    const { catalogue, rulesProblem, awaitsReset } = now;
    // Drawing would lose what is being typed, so it is done only for a change from elsewhere.
    const isReadersOwn = sending > 0 || (rulesProblem && same(catalogue, shown?.catalogue));
    if (!isReadersOwn && !same(toShow(now), shown)) draw(toShow(now));
    const beside = rows.find((row) => row.entry.name === rulesProblem?.rule)?.note ?? problem;
    for (const note of [problem, ...rows.map((row) => row.note)])
      note.textContent = note === beside ? (rulesProblem?.message ?? "") : "";
    for (const { entry, waits } of rows) waits.hidden = !awaitsReset.includes(entry.name);
  });

  function draw(latest) {
    const { catalogue, rules } = latest;
    const chosen = rules.rules;
    [shown, failOn.value, seed.value] = [latest, rules.fail_on, latest.seed];
    const isOn = ({ name }) => Object.hasOwn(chosen, name);
    const order = (entry) => (catalogue.own.includes(entry.name) ? 0 : isOn(entry) ? 1 : 2);
    const usable = catalogue.entries
      .filter((entry) => !entry.error)
      .toSorted((a, b) => order(a) - order(b));
    rows = usable.map((entry) => row(entry, isOn(entry) ? chosen[entry.name] : null));
    fill(
      list,
      rows.map((row) => row.item),
    );
  }

  return element;
}
