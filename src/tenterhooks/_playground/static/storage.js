// Keeps the playground's state: in the browser's storage, in links, and in downloaded files.

import { field, fill, h } from "./dom.js";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value) => typeof value === "string";

// Only the shape is checked here. Python checks the values, and says what is wrong with them.
function checkSettings({ rules, players, seed }) {
  const isSound = isObject(rules) && isObject(rules.rules) && players.every(isText) && isText(seed);
  if (!isSound) throw new TypeError("the settings have the wrong shape");
}

const MOST_EARLIER = 10;

function checked(state) {
  checkSettings(state.settings);
  if (![state.save, state.code, state.draft].every(isText))
    throw new TypeError("a part is missing");
  return state;
}

// Stores the current state, and the last few that were replaced, so that no work is lost.
export class Store {
  // What this tab last read or wrote.
  #seen = null;

  // `onArchive` is called whenever the list of earlier states changes.
  constructor(name, onArchive) {
    this.onArchive = onArchive;
    this.key = `tenterhooks:${location.pathname}:${name}`;
  }

  // Returns null if nothing is stored, and throws if what is stored is damaged.
  read() {
    this.#seen = this.#text();
    return this.#seen ? checked(JSON.parse(this.#seen)) : null;
  }

  hasChangedElsewhere() {
    const text = this.#text();
    return text !== null && text !== this.#seen;
  }

  // Says whether it worked. A browser may refuse, as in a private window.
  write(state) {
    if (this.hasChangedElsewhere()) this.#try(() => this.archive(this.read()));
    return this.#try(() => {
      localStorage.setItem(this.key, JSON.stringify(state));
      return (this.#seen = this.#text());
    });
  }

  // The states that were replaced, newest first.
  earlier() {
    return this.#try(() => JSON.parse(localStorage[`earlier-${this.key}`]).map(checked)) ?? [];
  }

  archive(state) {
    const others = this.earlier().filter(
      (it) => it.save !== state.save || it.draft !== state.draft,
    );
    const states = [{ ...state, time: Date.now() }, ...others].slice(0, MOST_EARLIER);
    this.#try(() => localStorage.setItem(`earlier-${this.key}`, JSON.stringify(states)));
    this.onArchive();
  }

  #text() {
    return this.#try(() => localStorage.getItem(this.key));
  }

  #try(use) {
    try {
      return use();
    } catch {
      return null;
    }
  }
}

// A link's fragment is "#play=" and then JSON with `rules`, and perhaps `players`, `seed` and `code`.
export function readLink(usual) {
  if (!location.hash.startsWith("#play=")) return null;
  const text = location.hash.slice("#play=".length);
  history.replaceState(null, "", location.pathname + location.search); // A reload resumes the game.
  const {
    rules,
    players = usual.players,
    seed = "",
    code = "",
  } = JSON.parse(decodeURIComponent(text));
  checkSettings({ rules, players, seed });
  if (!isText(code)) throw new TypeError("its code is not text");
  return { settings: { rules, players, seed }, code };
}

// A folded list of the states that were replaced, with a button to go back to each.
export function earlierPanel({ goBack }) {
  const list = h("ul.log");
  const element = h("details", {}, h("summary", {}, "Earlier games and code"), list);
  const item = (state) => {
    const time = new Date(state.time).toLocaleString([], {
      dateStyle: "short",
      timeStyle: "short",
    });
    const rules = Object.keys(state.settings.rules.rules).join(", ");
    const button = h("button", { onclick: () => goBack(state) }, `Go back to ${time}`);
    return h("li", {}, button, h("small", {}, state.latest ?? "No moves."), h("small", {}, rules));
  };
  const show = (states) => {
    element.hidden = states.length === 0;
    fill(list, states.map(item));
  };
  return { element, show };
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function sharePanel(current) {
  const link = h("input", { type: "text", readonly: true, onfocus: () => link.select() });
  const copied = h("span", { role: "status" });
  const commands = h("pre", { tabindex: 0 });
  const copy = async () => {
    link.select();
    const done = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    copied.textContent = done ? "Copied." : "Copy the selected link.";
  };
  const saver = (label, name, key) =>
    h("button", { onclick: () => download(name, current()[key]) }, label);
  const code = saver("Download the code", "my_rules.py", "code");
  const element = h(
    "section",
    {},
    h(
      "p",
      {},
      "A link carries your rules, players and any code that you have run, but not the game so far.",
    ),
    h("div.row", {}, field("Link", link), h("button", { onclick: copy }, "Copy the link"), copied),
    h("p", {}, "To go on at the command line, download these and install Tenterhooks."),
    h(
      "div.buttons",
      {},
      saver("Download the rules", "rules.toml", "file"),
      saver("Download the game", "game.json", "save"),
      code,
    ),
    commands,
  );

  function show() {
    const state = current();
    const fragment = encodeURIComponent(JSON.stringify({ ...state.settings, code: state.code }));
    link.value = `${location.origin}${location.pathname}#play=${fragment}`;
    code.hidden = !state.code;
    copied.textContent = "";
    const known = state.code ? " --known my_rules.py" : "";
    commands.textContent = `tenterhooks play --rules rules.toml${known}\ntenterhooks play --save game.json${known}`;
  }

  return { element, show };
}
