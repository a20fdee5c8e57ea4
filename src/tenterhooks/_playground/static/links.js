// Reads and writes links. A link's fragment is "#play=" and then JSON, with any of `rules`,
// `players`, `seed` and `code`, the name of one of the site's `example`s, and what to ask the odds.

import { STORED } from "./state.js";
import { checkSettings } from "./storage.js";

const MEASURES = ["until", "total", "survivors", "lasts", "rolls"];

export function readLink() {
  if (!location.hash.startsWith("#play=")) return null;
  const text = location.hash.slice("#play=".length);
  history.replaceState(null, "", location.pathname + location.search); // A reload resumes the game.
  const given = { ...STORED.settings, ...JSON.parse(decodeURIComponent(text)) };
  const {
    rules,
    players,
    seed,
    code = "",
    example,
    query = null,
    about = [],
    policy = null,
  } = given;
  checkSettings(given);
  if (typeof code !== "string") throw new TypeError("its code is not text");
  if (policy !== null && typeof policy !== "string") throw new TypeError("its policy is not text");
  if (query && !MEASURES.includes(query.measure)) throw new TypeError("its question is unknown");
  return { settings: { rules, players, seed }, code, example, query, about, policy };
}

export function linkTo({ settings: { rules, players, seed }, code, query, about, policy }) {
  const carried = { rules, players, seed, code, query, about, policy };
  const fragment = encodeURIComponent(JSON.stringify(carried));
  return `${location.origin}${location.pathname}#play=${fragment}`;
}

// Lists a link's rules in words. They are a preset's name, or else each rule with its options.
export const rulesInWords = (rules) =>
  typeof rules === "string" ? rules : Object.keys(rules.rules).join(", ") || "no rules";
