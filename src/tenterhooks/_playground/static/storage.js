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
  // Earlier releases kept a waiting link's code in the reader's own draft.
  const isMixedUp = state.link && !isText(state.link.draft);
  const apart = isMixedUp && { link: { ...state.link, draft: state.draft }, draft: state.code };
  return storedPart({ isChoosingGame: false, ...state, ...apart });
}

// A browser may refuse any use of its storage, as when it is full or the window is private.
function attempt(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

// Gives the store for a playground of this page. A server may give one page at "a.html" or "a", or
// else at "a/index.html" or "a/", so the key is the shortest. Earlier releases used any of them.
export function openStore(name) {
  const storeAt = (path) => new Store(`tenterhooks:${path}:${name}`);
  const path = location.pathname.replace(/\.html$/, "").replace(/\/index$/, "/");
  const store = storeAt(path);
  for (const ending of path.endsWith("/") ? ["index", "index.html"] : [".html"])
    attempt(() => store.takeOver(storeAt(path + ending)));
  return store;
}

class Store {
  // What this tab last read or wrote.
  #seen = null;

  constructor(key) {
    this.key = key;
  }

  // Moves another store's contents here. A game that is here already joins the earlier ones.
  takeOver(other) {
    const text = other.#text();
    if (text === null) return;
    const [displaced, earlier] = [attempt(() => this.read()), this.earlier()];
    earlier.push(...other.earlier());
    // The old copies go first, as there may be no room for two.
    for (const key of [other.key, `earlier-${other.key}`]) localStorage.removeItem(key);
    localStorage.setItem(this.key, text);
    this.#put(
      `earlier-${this.key}`,
      earlier.toSorted((one, another) => another.time - one.time),
    );
    if (displaced) this.archive(displaced);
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
    return all
      .map((game) => attempt(() => ({ ...checked(game), time: game.time })))
      .filter(Boolean);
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
    return this.earlier().filter((game) => game.save !== save || game.draft !== draft);
  }

  #text() {
    return attempt(() => localStorage.getItem(this.key));
  }

  #put(key, value) {
    return attempt(() => localStorage.setItem(key, JSON.stringify(value))) !== null;
  }
}
