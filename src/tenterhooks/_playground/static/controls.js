// What the Play panel's controls share: replies and dialogs.

import { fill, form, h } from "./dom.js";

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
export function ask(within, { title, content, confirm, submit }) {
  const reply = replyBox();
  const send = async () => {
    if (reply.show(await submit()).ok) dialog.close();
  };
  const buttons = h(
    "div.buttons",
    {},
    h("button", { onclick: () => dialog.close(), autofocus: true }, "Cancel"),
    h("button.primary", { type: "submit" }, confirm),
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  fill(dialog, form("form", send, h("p.title", {}, title), content, reply.element, buttons));
  within.append(dialog);
  dialog.showModal();
}
