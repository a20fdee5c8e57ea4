// The Write tab: an editor for rules, and how their last run went.

import { field, fill, h } from "./dom.js";
import { aboutLink } from "./notices.js";
import { codeInEditor } from "./state.js";

const LABEL = "Python code of your rules";

export function editorPanel(state, actions, examples, scripts) {
  const area = h("textarea", {
    "aria-label": LABEL,
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    oninput: () => actions.edit(area.value),
  });
  const frame = h("div.editor", {}, area);
  const starts = h("select", {
    onchange: () => starts.value && actions.replaceDraft(starts.value),
  });
  const link = h("p.notice");
  const outcome = h("p", { role: "status" });
  const help = h("small", {}, "Whatever a hook prints appears in the trace, under Play.");
  // The text area stays if the site has no editor component.
  let editor = { show: (code) => area.value === code || (area.value = code), mark() {} };
  let isLoading = false;

  state.watch(["tab"], async ({ tab }) => {
    if (tab !== "Write a rule" || isLoading || !scripts.length) return;
    isLoading = true;
    for (const src of scripts)
      await new Promise((onload) => document.head.append(h("script", { src, onload })));
    editor = aceEditor(frame, codeInEditor(state.now), actions);
    editor.mark(state.now.ran?.fault);
    help.prepend("Ctrl+Enter runs. To leave the editor, press Escape and then Tab. ");
  });
  state.watch(["draft", "link"], (now) => editor.show(codeInEditor(now)));
  state.watch(["link"], (now) => (link.textContent = now.link ? aboutLink(now.link) : ""));
  state.watch(["earlier"], ({ earlier }) => {
    const option = (name, code) => h("option", { value: code }, name);
    const own = new Map(earlier.toReversed().map((game) => [game.draft, game.time]));
    const replaced = [...own].filter(([code]) => code && !Object.values(examples).includes(code));
    const named = ([code, time]) =>
      option(
        `${code.match(/class (\w+)/)?.[1] ?? "Code"}, ${new Date(time).toLocaleString()}`,
        code,
      );
    fill(
      starts,
      option("Choose an example…", ""),
      Object.entries(examples).map(([name, code]) => option(name, code)),
      replaced.length > 0 &&
        h("optgroup", { label: "Your earlier code" }, replaced.reverse().map(named)),
    );
  });
  state.watch(["ran", "settings"], ({ ran, catalogue, settings }) => {
    editor.mark(ran?.fault);
    outcome.className = ran?.fault ? "th-problem" : "";
    if (!ran) return fill(outcome);
    if (ran.fault)
      return fill(outcome, ran.fault.line && `Line ${ran.fault.line}: `, ran.fault.message);
    const go = (tab) => [" ", h("button", { onclick: () => actions.showTab(tab) }, tab)];
    const on = catalogue.own.filter((name) => Object.hasOwn(settings.rules.rules, name));
    const text = catalogue.own.length
      ? [
          `Now in the game: ${on.join(", ") || "none of these rules"}.`,
          go("Play"),
          go("Rules and odds"),
        ]
      : "That ran, but it defines no class with @th.rule.";
    fill(outcome, text, ran.printed !== "" && h("samp", {}, ran.printed));
  });

  const run = h("button.primary", { onclick: () => actions.run() }, "Run");
  return h(
    "section",
    {},
    link,
    h("div.row", {}, field("Start from", starts), run),
    outcome,
    frame,
    help,
  );
}

function aceEditor(frame, code, actions) {
  const editor = window.ace.edit(fill(frame, h("div")).firstChild, {
    value: code,
    mode: "ace/mode/python",
    fontSize: "0.85rem",
    showPrintMargin: false,
    enableKeyboardAccessibility: true,
    textInputAriaLabel: LABEL,
  });
  let isShowing = false;
  editor.on("change", () => isShowing || actions.edit(editor.getValue()));
  editor.commands.addCommand({
    name: "run",
    bindKey: { win: "Ctrl-Enter", mac: "Ctrl-Enter|Command-Enter" },
    exec: () => actions.run(),
  });
  return {
    show(latest) {
      isShowing = true;
      if (latest !== editor.getValue()) editor.setValue(latest, -1);
      isShowing = false;
    },
    mark(fault) {
      const marks = fault?.line
        ? [{ row: fault.line - 1, text: fault.message, type: "error" }]
        : [];
      editor.session.setAnnotations(marks);
      if (fault?.line) editor.scrollToLine(fault.line - 1, true);
    },
  };
}
