// Ignores the second tap of a double tap, for every control of a playground.
//
// A press may put anything under the finger, or take away what covered something. So until its work
// is done, and for a moment after, another press on the same spot or the same control does nothing.
// The exception is a keypad, whose buttons are meant to be pressed in quick succession.

const DOUBLE_TAP_MS = 500;
// How far the second tap may land from the first.
const DOUBLE_TAP_PX = 40;
const CONTROLS = "button, summary, label:has([type=checkbox], [type=radio])";
// Every press of Enter or Space counts as being on this one spot.
const KEYBOARD = { x: -Infinity, y: -Infinity };

const isNear = (one, other) =>
  one === other || Math.hypot(one.x - other.x, one.y - other.y) < DOUBLE_TAP_PX;

export function guardAgainstDoubleTaps(root, state) {
  // The last press that counted, while it is recent. It has a `spot` and a `control`.
  let recent = null;
  // Where the press in hand began, and what was recent at that moment.
  let [spot, previous] = [KEYBOARD, null];
  let timer = null;

  function remember(press) {
    recent = press;
    root.toggleAttribute("data-guarding", press !== null);
    forgetSoon();
  }

  // Slow work does not hold the guard, because its Stop button may be on the same spot.
  function forgetSoon() {
    clearTimeout(timer);
    if (recent && state.now.gameWorker !== "busy")
      timer = setTimeout(() => remember(null), DOUBLE_TAP_MS);
  }

  function begin(where) {
    [spot, previous] = [where, recent];
  }

  function isSecondTap({ target }) {
    if (!previous || target.closest("[data-keypad]")?.contains(previous.control)) return false;
    return previous.control.contains(target) || isNear(previous.spot, spot);
  }

  function ignore(event) {
    event.preventDefault();
    event.stopPropagation();
  }

  // These are on the window, because the second tap may land outside the playground.
  const listen = (type, listener) => addEventListener(type, listener, { capture: true });
  listen("pointerdown", ({ clientX: x, clientY: y }) => begin({ x, y }));
  listen("keydown", ({ key }) => {
    if (key !== "Enter" && key !== " ") remember(null);
    begin(KEYBOARD);
  });
  listen("mousedown", (event) => isSecondTap(event) && ignore(event)); // This would move the focus.
  listen("click", (event) => {
    const control = event.target.closest(CONTROLS);
    if (isSecondTap(event)) ignore(event);
    else if (root.contains(control)) remember({ spot, control });
    previous = null;
  });
  state.watch(["gameWorker"], forgetSoon);
}
