// The one home of the page's state. Only actions.js changes it, and the panels watch it.

// Compares plain data, whatever the order of its keys.
export function same(one, other) {
  if (!one || !other || typeof one !== "object" || typeof other !== "object") return one === other;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length && keys.every((key) => same(one[key], other[key]))
  );
}

// These fields are kept in the browser's storage.
export const STORED = {
  // The rules, players and seed of the next game, and what is real. Then the save of this game.
  settings: { rules: "standard", players: ["Ann", "Bo", "Cy", "Di"], seed: "" },
  save: null,
  // Which real cards to move, which may be secret. Only Python reads it: see real.py.
  toMove: null,
  // The player picked for the next move. With none, it is whoever pulls next.
  actor: null,
  // The last move, in words that anyone may see.
  latest: null,
  // Whether Play shows the form for a new game.
  isChoosingGame: true,
  // What the reader last ran, and what is in the editor. Only `code` is ever run.
  code: "",
  draft: "",
  // A link that waits for Run, with its settings, its `code`, and the editor's `draft` of that.
  link: null,
  // The odds that the reader has asked for. Without a query, they suit the rules in `about`.
  query: null,
  about: [],
  policy: null,
  pinned: null,
};

const TRANSIENT = {
  tab: "Play",
  // The player or the host whose secrets are showing.
  looking: null,
  wholeLog: false,
  // How many games have been started or opened since the page loaded.
  opened: 0,
  // These come from Python: see Request.play and Request.odds in bridge.py.
  view: null,
  catalogue: null,
  hasBegun: false,
  awaitsReset: [],
  seedWaits: false,
  rulesFile: "",
  trace: "",
  odds: null,
  // What is wrong with the rules in the form, and how the editor's last run went.
  rulesProblem: null,
  ran: null,
  notice: null,
  // Each worker is "idle", "busy" or "slow".
  gameWorker: "idle",
  oddsWorker: "idle",
  oddsProgress: null,
  earlier: [],
  isStored: true,
  // One of "preparing", "ready", "updated", "failed" and "unsupported".
  offline: "preparing",
};

export class State {
  now = { ...STORED, ...TRANSIENT };
  #watchers = [];

  set(changes) {
    const changed = Object.keys(changes).filter((key) => !same(changes[key], this.now[key]));
    this.now = { ...this.now, ...changes };
    for (const { keys, react } of this.#watchers)
      if (keys.some((key) => changed.includes(key))) react(this.now);
  }

  // Calls `react` now, and whenever any of these fields changes.
  watch(keys, react) {
    this.#watchers.push({ keys, react });
    react(this.now);
  }
}

// The editor shows a link's code while that waits, and otherwise the reader's own.
export const codeInEditor = ({ link, draft }) => link?.draft ?? draft;

export const storedPart = (state) =>
  Object.fromEntries(Object.entries(STORED).map(([key, usual]) => [key, state[key] ?? usual]));
