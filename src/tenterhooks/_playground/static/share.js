// The Share tab: a link to the rules, and downloads for the command line.

import { field, fill, h } from "./dom.js";
import { linkTo } from "./links.js";

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const REFUSED = "Your latest changes under Rules and odds were refused, so they are not included. ";
const NOT_RUN = "The code in the editor has not been run as it is now, so it is not included.";

export function sharePanel(state, examples) {
  const warning = h("p.problem");
  state.watch(["rulesProblem", "code", "draft"], ({ rulesProblem, code, draft }) => {
    const isUntouched = !code && draft === Object.values(examples)[0];
    fill(warning, rulesProblem && REFUSED, draft !== code && !isUntouched && NOT_RUN);
  });
  const link = h("input", { type: "text", readonly: true, onfocus: () => link.select() });
  const copied = h("span", { role: "status" });
  const commands = h("pre.commands", { tabindex: 0 });
  const copy = async () => {
    link.select();
    const done = await navigator.clipboard?.writeText(link.value).then(
      () => true,
      () => false,
    );
    copied.textContent = done ? "Copied." : "Copy the selected link.";
  };
  const saver = (label, name, key) =>
    h("button", { onclick: () => download(name, state.now[key]) }, label);
  const code = saver("Download the code", "my_rules.py", "code");

  state.watch(["settings", "code", "query", "about", "policy"], (now) => {
    link.value = linkTo(now);
    code.hidden = !now.code;
    copied.textContent = "";
    const known = now.code ? " --known my_rules.py" : "";
    commands.textContent = `tenterhooks play --rules rules.toml${known}\ntenterhooks play --save game.json${known}`;
  });

  return h(
    "div",
    {},
    warning,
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
      saver("Download the rules", "rules.toml", "rulesFile"),
      saver("Download the game", "game.json", "save"),
      code,
    ),
    commands,
  );
}
