// The form for choosing rules, their options and the players. It is built from the catalogue.

import { field, fill, h, newId } from "./dom.js";
import { inputsFor } from "./forms.js";

export function rulesForm({ choose }) {
  const ranks = Array.from({ length: 9 }, (_, at) => h("option", {}, `${at + 2}`));
  const failOn = h("select", {}, ranks);
  const players = h("input", { type: "text" });
  const seed = h("input", { type: "text", placeholder: "random", size: 8 });
  const problem = h("p.problem", { role: "alert" });
  const list = h("ul.rules");
  const element = h(
    "form",
    { onchange: changed, onsubmit: (event) => event.preventDefault(), "aria-label": "Rules" },
    h("div.row", {}, field("Players", players)),
    h("div.row", {}, field("Cards fail up to", failOn), field("Seed for a new game", seed)),
    problem,
    list,
  );
  let rows = [];

  function row(entry, options) {
    const note = h("p.problem", { id: newId(), role: "alert" });
    const box = h("input", {
      type: "checkbox",
      checked: Boolean(options),
      "aria-describedby": note.id,
    });
    const inputs = inputsFor(entry.schema, options ?? {});
    const fields = h("div.options", { hidden: !options }, inputs.elements);
    const label = h("label", {}, box, h("b", {}, entry.name));
    return {
      entry,
      box,
      inputs,
      fields,
      note,
      item: h("li", {}, label, h("small", {}, entry.summary), note, fields),
    };
  }

  function read() {
    const on = rows.filter((it) => it.box.checked);
    return {
      rules: {
        fail_on: Number(failOn.value),
        rules: Object.fromEntries(on.map((it) => [it.entry.name, it.inputs.read()])),
      },
      players: players.value
        .split(",")
        .map((name) => name.trim())
        .filter(Boolean),
      seed: seed.value.trim(),
    };
  }

  function changed() {
    const settings = read();
    const isOn = (name) => Object.hasOwn(settings.rules.rules, name);
    problem.textContent = settings.players.length
      ? ""
      : "Name at least one player, with commas between names.";
    for (const { entry, box, fields, note } of rows) {
      fields.hidden = !box.checked;
      const needs = entry.needs
        .filter((name) => !isOn(name))
        .map((name) => `It needs ${name}. Switch that on too.`);
      const clashes = entry.excludes
        .filter(isOn)
        .map((name) => `It cannot be used with ${name}. Switch one off.`);
      note.textContent = box.checked ? [...needs, ...clashes].join(" ") : "";
    }
    const isSound = !problem.textContent && rows.every((it) => !it.note.textContent);
    choose(isSound ? settings : null);
  }

  function show(entries, own, settings) {
    const chosen = settings.rules.rules;
    failOn.value = settings.rules.fail_on;
    players.value = settings.players.join(", ");
    seed.value = settings.seed;
    problem.textContent = "";
    const isOn = ({ name }) => Object.hasOwn(chosen, name);
    const order = (entry) => (own.includes(entry.name) ? 0 : isOn(entry) ? 1 : 2);
    const usable = entries.filter((entry) => !entry.error).toSorted((a, b) => order(a) - order(b));
    rows = usable.map((entry) => row(entry, isOn(entry) ? chosen[entry.name] : null));
    fill(
      list,
      rows.map((it) => it.item),
    );
  }

  // Shows an error from Python next to the rule that it is about.
  function showProblem(error) {
    (rows.find((it) => it.entry.name === error.rule)?.note ?? problem).textContent = error.message;
  }

  return { element, show, showProblem };
}
