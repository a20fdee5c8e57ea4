// Builds elements. Strings always become text nodes, so names, notes and labels cannot be markup.

const SVG = new Set(["svg", "circle", "line", "polyline", "text"]);
let ids = 0;

export const newId = () => `th-${++ids}`;

// h("button.primary", { onclick }, "Pull"). Attributes and children that are false or null are skipped.
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (tag === "button") element.type = "button";
  for (const name of classes.filter(Boolean)) element.classList.add(`th-${name}`);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(
    ...children.flat(Infinity).filter((child) => child !== false && child != null),
  );
  return element;
}

export const field = (label, input) => h("label.field", {}, h("span", {}, label), input);

export function form(selector, onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit();
  };
  return h(selector, { onsubmit }, children);
}

export const folded = (summary, ...children) =>
  h("details", {}, h("summary", {}, summary), children);

// Refills an element. If it held the focus, that goes to the same control, or else to the first.
export function refill(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.textContent;
  fill(element, children);
  if (focused === false) return;
  const buttons = [...element.querySelectorAll("button")];
  (buttons.find((button) => button.textContent === focused) ?? buttons[0])?.focus({
    preventScroll: true,
  });
}

// Tabs that follow the ARIA pattern: the arrow keys, Home and End move between them.
// `choose` is told which one the reader wants, and `show` then shows it.
export function tabs(panels, choose) {
  const names = Object.keys(panels);
  const show = (chosen) => {
    names.forEach((name, at) => {
      buttons[at].setAttribute("aria-selected", name === chosen);
      buttons[at].tabIndex = name === chosen ? 0 : -1;
      panels[name].hidden = name !== chosen;
    });
  };
  const buttons = names.map((name, at) => {
    const onkeydown = ({ key }) => {
      const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key];
      if (to === undefined) return;
      choose(names.at(to % names.length));
      buttons.at(to % names.length).focus();
    };
    const [id, panel] = [newId(), newId()];
    Object.assign(panels[name], { id: panel, role: "tabpanel" }).setAttribute(
      "aria-labelledby",
      id,
    );
    return h(
      "button",
      { id, role: "tab", "aria-controls": panel, onclick: () => choose(name), onkeydown },
      name,
    );
  });
  return { list: h("div.tabs", { role: "tablist", "aria-label": "Playground" }, buttons), show };
}
