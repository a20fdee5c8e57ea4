// The Play tab. It draws a screen from th.screen(), and sends messages for th.respond().

import { field, fill, form, h } from "./dom.js";
import { inputsFor } from "./forms.js";
import { cardBack, piecesOf } from "./pieces.js";

const MANY_PIECES = 12;
const COMMON_FIELDS = ["pool", "cut", "options"];

export function tablePanel({ send, newGame }) {
  const stage = h("div.stage");
  const said = h("p.said", { role: "status" });
  const buttons = h("div.buttons", { role: "group", "aria-label": "Moves" });
  const facts = h("div.facts");
  const forms = h("div.forms");
  const reply = h("pre.reply", { role: "status", tabindex: 0, hidden: true });
  const log = h("ol.log", { "aria-label": "Log, newest first" });
  const typed = h("input", {
    type: "text",
    placeholder: "roll 4 cut 2, or help",
    autocapitalize: "off",
  });
  const sendTyped = async () => {
    if (typed.value.trim() && (await sendFrom(command, typed.value))?.ok) typed.value = "";
  };
  const command = form(
    "form.row",
    sendTyped,
    field("Type a command", typed),
    h("button", { type: "submit" }, "Send"),
  );
  const element = h(
    "section.columns",
    {},
    h("div", {}, h("div.felt", {}, stage, said), buttons, reply, forms),
    h("div", {}, facts, command, log, h("button", { onclick: newGame }, "New game")),
  );
  let drawnForms = "";

  // The reply goes next to whatever was used, because on a phone the rest may be out of sight.
  async function sendFrom(control, message) {
    control.after(reply);
    const answer = await send(message);
    if (answer?.ok === false) reply.scrollIntoView({ block: "nearest" });
    return answer;
  }

  function show({ screen, reply: answer }) {
    const latest = screen.pending ?? screen.log.at(-1);
    const shown = latest ? [latest, ...(latest.results ?? [])] : [];
    const pieces = shown.flatMap((result) => piecesOf(result, screen.cards));
    fill(stage, pieces.length ? pieces : cardBack()).classList.toggle(
      "th-crowded",
      pieces.length > MANY_PIECES,
    );
    const { fail_on: highest } = screen.rules;
    const start = `Pull a card: ${highest} or lower fails. Or roll: Cut removes your highest dice.`;
    said.textContent = latest?.text ?? start;
    const last = shown.at(-1);
    said.dataset.result = last?.provisional ?? last?.verdict ?? last?.outcome ?? "";
    // The table above shows a result, so the reply is needed only if it says something else.
    reply.hidden = !answer || answer.isResult;
    reply.textContent = answer?.text ?? "";
    reply.classList.toggle("th-problem", answer?.ok === false);
    showButtons(screen);
    fill(facts, factsOf(screen));
    fill(
      log,
      screen.log.toReversed().map((result) => h("li", {}, result.text)),
    );
    // Forms are redrawn only when they change, so that they keep what has been typed in them.
    forms.hidden = Boolean(screen.pending);
    if (!screen.pending && drawnForms !== JSON.stringify(screen.forms)) {
      drawnForms = JSON.stringify(screen.forms);
      const { roll, ...others } = screen.forms;
      fill(
        forms,
        callForm("roll", roll),
        Object.entries(others).map(([name, it]) => foldedForm(name, it)),
      );
    }
  }

  function showButtons(screen) {
    const focused = buttons.contains(document.activeElement) && document.activeElement.textContent;
    const deedsLast = screen.buttons.toSorted((a, b) => (a.kind === "deed") - (b.kind === "deed"));
    const made = deedsLast.map(({ kind, label, message }) => {
      const style = kind === "pull" || kind === "choose" ? "primary" : kind;
      // The second click of a double click would land on whatever button has taken this one's place.
      const onclick = (event) => event.detail < 2 && sendFrom(buttons, message);
      return h(`button.${style}`, { onclick }, label);
    });
    fill(buttons, made);
    if (focused) (made.find((it) => it.textContent === focused) ?? made[0])?.focus();
  }

  function callForm(name, schema) {
    const part = (wanted) => {
      const entries = Object.entries(schema.properties).filter(
        ([key]) => COMMON_FIELDS.includes(key) === wanted,
      );
      return inputsFor(
        { ...schema, properties: Object.fromEntries(entries) },
        { pool: 3 },
        { changesOnly: true },
      );
    };
    const [common, rare] = [part(true), part(false)];
    const submit = h("button", { type: "submit" }, name === "roll" ? "Roll" : "Go");
    const more = h("div.row", {}, rare.elements);
    return form(
      "form",
      () => sendFrom(buttons, { form: name, fields: { ...common.read(), ...rare.read() } }),
      h("div.row", {}, common.elements, name === "roll" && submit),
      name === "roll"
        ? h("details", {}, h("summary", {}, "Roll for a player, or with real dice"), more)
        : [more, submit],
    );
  }

  const foldedForm = (name, schema) =>
    h("details", {}, h("summary", {}, `${schema.title}, with details`), callForm(name, schema));

  return { element, show };
}

function factsOf({ players, next_player: next, piles, counters, pulls, danger }) {
  const chip = (name, value, style = "") => h(`li.${style}`, {}, `${name} `, h("b", {}, value));
  const shown = ({ value }) =>
    [value]
      .flat()
      .map((it) => (typeof it === "string" ? it : JSON.stringify(it)))
      .join(", ");
  const list = (label, items) => items.length > 0 && h("ul.chips", { "aria-label": label }, items);
  return [
    list(
      "Players",
      players.map((name) => (name === next ? chip(name, "pulls next", "next") : chip(name, ""))),
    ),
    players.length === 0 && h("p", {}, "Nobody is left at the table. Start a new game."),
    list("Piles", [
      ...Object.entries(piles).map(([name, size]) => chip(name, `${size}`)),
      chip("pulls", `${pulls}`),
      danger !== null && chip("danger", `${Math.round(danger * 100)}%`),
    ]),
    list(
      "Counters",
      counters.map((it) =>
        chip(it.player ? `${it.player}: ${it.name}` : it.name, shown(it), "counter"),
      ),
    ),
  ];
}
