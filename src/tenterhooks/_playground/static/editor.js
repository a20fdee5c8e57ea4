// The Write tab: a plain editor for rules, with their errors and the trace of hook calls.

import { field, fill, h, newId } from "./dom.js";

const INDENT = "    ";

export function editorPanel({ examples, edited, run }) {
  const help = h(
    "small",
    { id: newId() },
    "Tab indents. To leave the editor, press Escape and then Tab. Ctrl+Enter runs. " +
      "Whatever a hook prints appears in the trace, under Play.",
  );
  const numbers = h("pre.numbers", { "aria-hidden": "true" });
  const area = h("textarea", {
    "aria-label": "Python code of your rules",
    "aria-describedby": help.id,
    spellcheck: "false",
    autocapitalize: "off",
    wrap: "off",
    rows: 22,
    oninput: changed,
    onscroll: () => (numbers.scrollTop = area.scrollTop),
    onkeydown,
  });
  const starts = h(
    "select",
    { onchange: startFromExample },
    h("option", { value: "" }, "Choose an example…"),
    Object.keys(examples).map((name) => h("option", {}, name)),
  );
  const outcome = h("p", { role: "status" });
  const trace = h("pre.trace", { tabindex: 0 });
  const element = h(
    "section",
    {},
    h(
      "div.row",
      {},
      field("Start from", starts),
      h("button.primary", { onclick: () => run(area.value) }, "Run"),
    ),
    outcome,
    h("div.editor", {}, numbers, area),
    help,
  );
  let mayLeave = false;

  function changed() {
    numberLines();
    edited(area.value);
  }

  function numberLines(wrong) {
    const count = area.value.split("\n").length;
    fill(
      numbers,
      Array.from({ length: count }, (_, at) =>
        h(at + 1 === wrong ? "mark" : "span", {}, `${at + 1}\n`),
      ),
    );
    numbers.scrollTop = area.scrollTop;
  }

  function startFromExample() {
    const isOwnWork = area.value.trim() && !Object.values(examples).includes(area.value);
    if (starts.value && (!isOwnWork || confirm("Replace the code in the editor?"))) {
      area.value = examples[starts.value];
      outcome.textContent = "";
      changed();
    }
  }

  function onkeydown(event) {
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1);
    const indented = line.match(/^ */)[0] + (line.endsWith(":") ? INDENT : "");
    const text = { Tab: !mayLeave && !event.shiftKey && INDENT, Enter: `\n${indented}` }[event.key];
    mayLeave = event.key === "Escape";
    if (!text) return;
    event.preventDefault();
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run(area.value);
    else document.execCommand("insertText", false, text); // Unlike setting the value, this can be undone.
  }

  return {
    element,
    trace: h("details", {}, h("summary", {}, "Trace: the hooks that the last move called"), trace),
    showCode(code) {
      area.value = code;
      numberLines();
    },
    say(...parts) {
      fill(outcome, parts).className = "";
      numberLines();
    },
    showError({ message, line }) {
      fill(outcome, line ? `Line ${line}: ${message}` : message).className = "th-problem";
      numberLines(line);
    },
    showTrace(text) {
      trace.textContent = text || "No hook was called.";
    },
  };
}
