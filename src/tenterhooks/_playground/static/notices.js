// Messages that concern the whole page.

import { fill, h } from "./dom.js";
import { rulesInWords } from "./links.js";

const NOT_STORED =
  "This browser's storage is full or switched off, so the game is not being kept. " +
  "Download it, or delete some earlier games, under Games and saves.";

// These stay at the foot of the window, so that they are seen wherever the reader has scrolled to.
export function notices(state, actions) {
  const element = h("div.notices", { role: "alert" });
  const button = (label, onclick) => h("button", { onclick }, label);
  const notice = (text, ...buttons) => h("p.notice", {}, h("span", {}, text), buttons);
  const [message, storage, update, busy] = [h("div"), h("div"), h("div"), h("div")];

  state.watch(["notice"], ({ notice: shown }) => {
    const back =
      shown?.earlier && button("Go back to what I had", () => actions.goBack(shown.earlier));
    fill(
      message,
      shown &&
        notice(
          shown.text,
          back,
          button("OK", () => actions.dismiss()),
        ),
    );
  });
  state.watch(["isStored"], ({ isStored }) => {
    const hide = button("OK", () => fill(storage));
    fill(storage, !isStored && notice(NOT_STORED, hide));
  });
  state.watch(["offline", "isStored"], ({ offline, isStored }) => {
    const buttons = [
      button("Update", () => location.reload()),
      button("Later", () => fill(update)),
    ];
    const text = "A new version is ready. Your game will be kept.";
    fill(update, offline === "updated" && isStored && notice(text, buttons));
  });
  state.watch(["gameWorker", "oddsWorker"], ({ gameWorker, oddsWorker }) => {
    const text = gameWorker === "slow" ? "This is taking a while." : "The odds are taking a while.";
    const isSlow = [gameWorker, oddsWorker].includes("slow");
    fill(
      busy,
      isSlow &&
        notice(
          text,
          button("Stop", () => actions.stop()),
        ),
    );
  });
  return fill(element, message, storage, update, busy);
}

// Says what a link with code would start, and that its code has not been run.
export function aboutLink({ settings: { rules, players } }) {
  const names = rulesInWords(rules);
  return (
    `This link brought some code, for a game with ${names}, played by ${players.join(", ")}. ` +
    "It has not been run. Read it, and press Run only if you trust it."
  );
}

// Hides a panel while a link's code waits, as it would show another game than the sender's.
export function untilLinkIsRun(state, actions, panel) {
  const text = h("p");
  const instead = h(
    "div.notice",
    {},
    text,
    h("button", { onclick: () => actions.showTab("Write a rule") }, "Read the code"),
    " ",
    h("button", { onclick: () => actions.ignoreLink() }, "Ignore the link"),
  );
  const content = h("div", {}, panel);
  state.watch(["link"], ({ link }) => {
    [instead.hidden, content.hidden] = [!link, Boolean(link)];
    text.textContent = link ? aboutLink(link) : "";
  });
  return h("section", {}, instead, content);
}
