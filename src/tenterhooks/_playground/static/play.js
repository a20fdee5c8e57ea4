// The Play tab: the form for a new game, or else the table with all its controls.

import { ask, replyBox } from "./controls.js";
import { field, fill, folded, form, h } from "./dom.js";
import { newGameForm, savesPanel } from "./games.js";
import { movesPanel } from "./moves.js";
import { mustInstallFirst } from "./offline.js";
import { playersPanel, secretsPanel } from "./players.js";
import { layoutPanel, realChoice } from "./real.js";
import { factsPanel, feltPanel, logPanel } from "./table.js";

const OFFLINE = {
  preparing: "Getting ready for offline use…",
  ready: "Ready for offline use.",
  updated: "Ready for offline use.",
  failed: "Not ready for offline use: a file is missing, or storage is full. Reload while online.",
  unsupported: "Offline use needs an https address, and a window that is not private.",
};
const INSTALL = " Your browser's menu can add it to your home screen.";
const INSTALL_FIRST =
  "To play offline on an iPhone or iPad, first choose Share and Add to Home Screen. Open it from " +
  "there once while online, and start your game there. Games do not carry over from the browser, " +
  "and Safari deletes them after a week unused.";

export function playPanel(state, actions) {
  const element = h("div", { role: "group", "aria-label": "The game" });
  const felt = feltPanel(state);
  const secrets = secretsPanel(state, actions);
  const reply = replyBox();
  const real = realChoice(async () => {
    await actions.setReal(real.read());
    real.show(state.now.view.real);
  });

  // Scrolls as little as it can. If the controls do not fit as well, the felt comes first.
  function showTable() {
    const room = innerHeight - parseFloat(getComputedStyle(top).scrollMarginTop);
    if (top.offsetHeight <= room) top.scrollIntoView({ block: "nearest" });
    else felt.scrollIntoView({ block: state.now.view.asked ? "start" : "nearest" });
  }

  // Brings a move's result into sight. A reply is left to the control to show, but any real cards
  // to move matter more.
  async function inSight(move) {
    reply.show(null);
    const before = state.now.view.revision;
    const answer = await move;
    const { revision, instructions } = state.now.view;
    if (answer.ok && (!answer.text || (instructions && revision !== before)))
      requestAnimationFrame(showTable);
    return answer;
  }

  const send = (message) => inSight(actions.send(message));
  const tools = {
    send,
    enter: (cameUp) => inSight(actions.enter(cameUp)),
    reply,
    ask: (question) => ask(element, question),
  };
  const moves = movesPanel(state, actions, tools);
  const top = h("div.top", {}, real.element, secrets.banner, felt, moves.first);
  const left = h("div", {}, top, reply.element, moves.others, secrets.buttons);
  const trace = h("pre.trace", { tabindex: 0 });
  const right = h(
    "div",
    {},
    factsPanel(state),
    layoutPanel(state),
    logPanel(state, actions),
    playersPanel(state, actions, tools),
    folded("Type a command", commandForm()),
    folded("Trace: the hooks that the last move called", trace),
  );
  const table = h("div.columns", {}, left, right);
  const newGame = newGameForm(state, actions);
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
  state.watch(["view"], ({ view }) => real.show(view.real));
  state.watch(["offline"], (now) => {
    const isAdvised = mustInstallFirst() && now.offline !== "unsupported";
    const isInstalled = navigator.standalone || matchMedia("(display-mode: standalone)").matches;
    const canInstall = now.offline === "ready" && !isInstalled;
    offline.textContent = isAdvised
      ? INSTALL_FIRST
      : OFFLINE[now.offline] + (canInstall ? INSTALL : "");
  });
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
      if (typed.value.trim() && own.show(await send(typed.value)).ok) typed.value = "";
    };
    // A reply may hold the secrets of whoever was looking.
    state.watch(["looking"], () => own.show(null));
    const button = h("button", { type: "submit" }, "Send");
    return [form("form.row", submit, field("Command", typed), button), own.element];
  }
}
