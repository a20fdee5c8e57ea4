// The controls for who is at the table, and for whose secrets are showing.

import { field, fill, folded, h, refill } from "./dom.js";
import { card } from "./pieces.js";
import { chip } from "./table.js";

export const HOST = "<host>";

export const nameOf = (person) => (person === HOST ? "the host" : person);

export function playersPanel(state, actions, { ask }) {
  const list = h("ul.players", { "aria-label": "Players" });
  const waits = h(
    "small",
    {},
    "Answer the choice that waits, and then you can change the players.",
  );

  function askForName(title, old) {
    const name = h("input", { type: "text", value: old, required: true, autocomplete: "off" });
    const submit = () => actions.seat(old, name.value.trim());
    ask({ title, content: field("Name", name), confirm: old ? "Rename" : "Add", submit });
    name.select();
  }

  const confirm = (title, word, old, name) =>
    ask({ title, content: [], confirm: word, submit: () => actions.seat(old, name) });

  state.watch(["view"], ({ view: { players, out, waiting } }) => {
    const button = (word, name, onclick) =>
      h(
        "button",
        { onclick, disabled: Boolean(waiting), "aria-label": `${word} ${name}`.trim() },
        word,
      );
    const seated = (name) => [
      h("b", {}, name),
      button("Rename", name, () => askForName(`Rename ${name}`, name)),
      button("Remove", name, () => confirm(`Remove ${name} from the table?`, "Remove", name, null)),
    ];
    const gone = (name) => [
      h("b", {}, `${name} is out`),
      button("Bring back", name, () =>
        confirm(`Bring ${name} back to the table?`, "Bring back", null, name),
      ),
    ];
    const add = button("Add a player", "", () => askForName("Add a player", null));
    const rows = [...players.map(seated), ...out.map(gone), add];
    refill(
      list,
      rows.map((row) => h("li", {}, row)),
    );
    waits.hidden = !waiting;
  });
  return folded("Add, rename or remove players", waits, list);
}

export function secretsPanel(state, actions) {
  const banner = h("div.looking");
  const people = h("div.buttons", { role: "group", "aria-label": "Secrets" });
  const buttons = folded("Take the phone, and look at your secrets", people);
  let hadSecrets = null;
  const look = (person, label, style = "") =>
    h(`button.${style}`, { onclick: () => actions.look(person) }, label);

  state.watch(["view", "looking"], ({ view, looking }) => {
    banner.hidden = !looking;
    buttons.hidden = Boolean(looking);
    if (hadSecrets !== view.has_secrets) buttons.open = view.has_secrets;
    hadSecrets = view.has_secrets;
    fill(
      people,
      [...view.players, HOST].map((person) => look(person, `I am ${nameOf(person)}`)),
    );
    if (!looking) return fill(banner);
    const held = looking === HOST ? [] : view.secrets.flatMap((fact) => fact.cards);
    fill(
      banner,
      h(
        "div.row",
        {},
        h("b", {}, `For ${nameOf(looking)} only`),
        look(null, "Hide my secrets", "primary"),
      ),
      h(
        "div.hand",
        {},
        held.map((name) => card(view.cards[name])),
      ),
      h("ul.chips", { "aria-label": "Your secrets" }, view.secrets.map(chip)),
    );
  });
  return { banner, buttons };
}
