// The Play tab: the form for a new game, or else the table with all its controls.

import { ask, guardAgainstDoubleTaps, replyBox } from "./controls.js";
import { field, fill, folded, form, h } from "./dom.js";
import { newGameForm, savesPanel } from "./games.js";
import { movesPanel } from "./moves.js";
import { playersPanel, secretsPanel } from "./players.js";
import { factsPanel, feltPanel, logPanel } from "./table.js";

const OFFLINE = {
  preparing: "Getting ready for offline use…",
  ready: "Ready for offline use. Your browser's menu can add it to your home screen.",
  updated: "Ready for offline use.",
  failed: "Not ready for offline use: a download failed, or storage is full. Reload to try again.",
  unsupported: "Offline use needs an https address, and a window that is not private.",
};

export function playPanel(state, actions) {
  const element = h("div", { role: "group", "aria-label": "The game" });
  const guard = guardAgainstDoubleTaps(element);
  const felt = feltPanel(state);
  const secrets = secretsPanel(state, actions, { guard });
  const reply = replyBox();

  // Makes a move, and brings its result into sight. A refusal is left to the control to show.
  async function send(message) {
    reply.show(null);
    const answer = await actions.send(message);
    if (answer.ok && !answer.text) top.scrollIntoView({ block: "nearest" });
    return answer;
  }

  const tools = {
    guard,
    send,
    reply,
    ask: (question) => ask({ within: element, guard }, question),
  };
  const moves = movesPanel(state, actions, tools);
  const top = h("div.top", {}, secrets.banner, felt, moves.first);
  const left = h("div", {}, top, reply.element, secrets.buttons, moves.others);
  const trace = h("pre.trace", { tabindex: 0 });
  const right = h(
    "div",
    {},
    factsPanel(state),
    logPanel(state, actions),
    playersPanel(state, actions, tools),
    folded("Type a command", commandForm()),
    folded("Trace: the hooks that the last move called", trace),
  );
  const table = h("div.columns", {}, left, right);
  const newGame = newGameForm(state, actions, tools);
  const unapplied = h(
    "p.problem",
    {},
    "Your latest changes under Rules and odds are not in this game.",
  );
  const offline = h("small.offline", { role: "status" });
  fill(element, unapplied, newGame, table, savesPanel(state, actions, tools));

  state.watch(["isChoosingGame", "opened"], ({ isChoosingGame }) => {
    [newGame.hidden, table.hidden] = [!isChoosingGame, isChoosingGame];
    element[isChoosingGame ? "prepend" : "append"](offline);
    reply.show(null);
    if (element.isConnected) element.closest(".th-playground").scrollIntoView({ block: "start" });
  });
  state.watch(["looking"], ({ looking }) => {
    reply.show(null);
    if (looking) top.scrollIntoView({ block: "start" });
  });
  state.watch(["rulesProblem"], ({ rulesProblem }) => (unapplied.hidden = !rulesProblem));
  state.watch(["offline"], (now) => (offline.textContent = OFFLINE[now.offline]));
  state.watch(["trace"], (now) => {
    const secret = "This game has secrets, so look as the host to see the trace.";
    trace.textContent = now.trace === null ? secret : now.trace || "No hook was called.";
  });
  return element;

  function commandForm() {
    const typed = h("input", {
      type: "text",
      placeholder: "roll 4 cut 2, or help",
      autocapitalize: "off",
    });
    const own = replyBox();
    const submit = async () => {
      if (typed.value.trim() && own.show(await guard(() => send(typed.value))).ok) typed.value = "";
    };
    // A reply may hold the secrets of whoever was looking.
    state.watch(["looking"], () => own.show(null));
    const button = h("button", { type: "submit" }, "Send");
    return [form("form.row", submit, field("Command", typed), button), own.element];
  }
}
