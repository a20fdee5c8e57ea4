// Keeps the state in the browser's storage, with the last few that were replaced.

import { storedPart } from "./state.js";

export const MOST_EARLIER = 20;

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value) => typeof value === "string";

// Only the shape is checked here. Python checks the values, and says what is wrong with them.
export function checkSettings({ rules, players, seed }) {
  const hasRules = isText(rules) || (isObject(rules) && isObject(rules.rules));
  if (!hasRules || !players.every(isText) || !isText(seed))
    throw new TypeError("the settings have the wrong shape");
}

function checked(state) {
  checkSettings(state.settings);
  if (![state.save, state.code, state.draft].every(isText))
    throw new TypeError("a part is missing");
  return storedPart({ isChoosingGame: false, ...state });
}

// A browser may refuse any use of its storage, as when it is full or the window is private.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

export class Store {
  // What this tab last read or wrote.
  #seen = null;

  constructor(name) {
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

  // Says whether it worked.
  write(state) {
    if (this.hasChangedElsewhere()) attempt(() => this.archive(this.read()));
    const isWritten = this.#put(this.key, storedPart(state));
    this.#seen = this.#text();
    return isWritten;
  }

  // The states that were replaced, newest first.
  earlier() {
    const all = attempt(() => [...JSON.parse(localStorage[`earlier-${this.key}`])]) ?? [];
    return all.map((it) => attempt(() => ({ ...checked(it), time: it.time }))).filter(Boolean);
  }

  // Says whether it worked.
  archive(state) {
    const states = [{ ...storedPart(state), time: Date.now() }, ...this.#others(state)];
    return this.#put(`earlier-${this.key}`, states.slice(0, MOST_EARLIER));
  }

  forget(state) {
    this.#put(`earlier-${this.key}`, this.#others(state));
  }

  #others({ save, draft }) {
    return this.earlier().filter((it) => it.save !== save || it.draft !== draft);
  }

  #text() {
    return attempt(() => localStorage.getItem(this.key));
  }

  #put(key, value) {
    return attempt(() => localStorage.setItem(key, JSON.stringify(value))) !== null;
  }
}
