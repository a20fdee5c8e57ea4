// What the Play panel's controls share: a guard against double taps, replies, and dialogs.

import { fill, form, h } from "./dom.js";

// The second tap of a double tap comes within about this long.
const DOUBLE_TAP_MS = 500;

// Makes the buttons in an element ignore presses during a job, and for a moment after it. So the
// second tap of a double tap cannot land on a button that the first has put under the finger.
export function guardAgainstDoubleTaps(element) {
  let jobs = 0;
  const block = (event) => {
    if (!jobs || !event.target.closest("button, summary")) return;
    event.preventDefault();
    event.stopPropagation();
  };
  element.addEventListener("click", block, { capture: true });
  return async (job) => {
    element.ariaDisabled = `${++jobs > 0}`;
    try {
      return await job();
    } finally {
      setTimeout(() => (element.ariaDisabled = `${--jobs > 0}`), DOUBLE_TAP_MS);
    }
  };
}

// A place for the reply to a control. It goes beside that control, and is scrolled into sight.
export function replyBox() {
  const element = h("pre.reply", { role: "status", tabindex: 0, hidden: true });
  const show = (reply) => {
    element.hidden = !reply?.text;
    element.textContent = reply?.text ?? "";
    element.classList.toggle("th-problem", reply?.ok === false);
    if (reply?.text) element.scrollIntoView({ block: "nearest" });
    return reply;
  };
  return { element, show };
}

// Opens a form over the page. It is made afresh each time, so nothing typed in it is used twice.
// `submit` returns a reply. If that is a refusal, the form stays open and shows it.
export function ask({ within, guard }, { title, content, confirm, submit }) {
  const reply = replyBox();
  const send = async () => {
    if (reply.show(await guard(submit)).ok) dialog.close();
  };
  const buttons = h(
    "div.buttons",
    {},
    h("button", { onclick: () => guard(() => dialog.close()), autofocus: true }, "Cancel"),
    h("button.primary", { type: "submit" }, confirm),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  fill(dialog, form("form", send, h("p.title", {}, title), content, reply.element, buttons));
  within.append(dialog);
  guard(() => dialog.showModal());
}
