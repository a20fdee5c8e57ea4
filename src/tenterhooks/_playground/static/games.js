// Starting a game, opening and downloading saves, and going back to earlier games.

import { replyBox } from "./controls.js";
import { fill, folded, form, h, newId } from "./dom.js";
import { realChoice } from "./real.js";
import { download } from "./share.js";
import { MOST_EARLIER } from "./storage.js";

const USUAL_SEATS = 4;

const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function newGameForm(state, actions) {
  const [games, seats, reply, group] = [h("div.games"), h("div.names"), replyBox(), newId()];
  const back = h("button", { onclick: () => actions.chooseGame(false) }, "Cancel");
  const real = realChoice();
  const addSeat = (name) => {
    const label = `Player ${seats.children.length + 1}`;
    const input = h("input", {
      type: "text",
      value: name,
      placeholder: label,
      "aria-label": label,
      autocomplete: "off",
    });
    return seats.appendChild(input);
  };

  async function start() {
    const players = [...seats.children].map((seat) => seat.value.trim()).filter(Boolean);
    if (!players.length) return reply.show({ ok: false, text: "Type at least one player's name." });
    const rules = games.querySelector(":checked").value || state.now.settings.rules;
    reply.show(await actions.startGame({ rules, players, real: real.read() }));
  }

  let isFirstVisit = state.now.isChoosingGame && !state.now.latest;
  state.watch(["isChoosingGame"], ({ isChoosingGame, catalogue, settings }) => {
    isFirstVisit &&= isChoosingGame;
    const game = (value, name, about) =>
      h(
        "label",
        {},
        h("input", { type: "radio", name: group, value }),
        h("span", {}, h("b", {}, name), h("small", {}, about)),
      );
    const rules = Object.keys(settings.rules.rules).join(", ");
    fill(
      games,
      !isFirstVisit && game("", "The same rules again", rules),
      Object.entries(catalogue.games).map(([name, about]) => game(name, capitalised(name), about)),
    );
    games.querySelector("input").checked = true;
    fill(seats);
    (isFirstVisit ? Array(USUAL_SEATS).fill("") : [...settings.players, ""]).forEach(addSeat);
    real.show(settings.real);
    back.hidden = isFirstVisit;
    reply.show(null);
  });

  const part = (legend, ...content) => h("fieldset", {}, h("legend", {}, legend), content);
  return form(
    "form.new-game",
    start,
    part(
      "Who is playing?",
      seats,
      h("button.quiet", { onclick: () => addSeat("").focus() }, "Another player"),
    ),
    real.element,
    part("Which game?", games),
    h(
      "div.start",
      {},
      reply.element,
      h("div.buttons", {}, back, h("button.primary", { type: "submit" }, "Start")),
    ),
  );
}

export function savesPanel(state, actions, { ask }) {
  const reply = replyBox();
  const onchange = async () => {
    if (picker.files.length) reply.show(await actions.openFile(picker.files[0]));
    picker.value = ""; // Choosing the same file again must count as a change.
  };
  const picker = h("input", { type: "file", hidden: true, onchange });
  const newGame = h("button", { onclick: () => actions.chooseGame(true) }, "New game");
  const save = h(
    "button",
    { onclick: () => download("game.json", state.now.save) },
    "Download the game",
  );
  const open = h("button", { onclick: () => picker.click() }, "Open a saved game");
  const list = h("ul.earlier");
  const earlier = folded(
    "Earlier games and code",
    h("small", {}, `The last ${MOST_EARLIER} are kept.`),
    list,
  );

  function item(game) {
    const time = new Date(game.time).toLocaleString([], {
      dateStyle: "short",
      timeStyle: "medium",
    });
    const submit = () => actions.forget(game) ?? { ok: true };
    const forget = () =>
      ask({ title: `Delete the game of ${time}?`, content: [], confirm: "Delete", submit });
    return h(
      "li",
      {},
      h("small", {}, `${game.settings.players.join(", ")}. ${game.latest ?? "No moves."}`),
      h("small", {}, Object.keys(game.settings.rules.rules).join(", ")),
      h("button", { onclick: () => actions.goBack(game) }, `Go back to ${time}`),
      " ",
      h("button.quiet", { onclick: forget }, "Delete"),
    );
  }

  state.watch(["earlier"], (now) => {
    earlier.hidden = !now.earlier.length;
    fill(list, now.earlier.map(item));
  });
  state.watch(["isChoosingGame"], (now) => (newGame.hidden = save.hidden = now.isChoosingGame));
  const buttons = h("div.buttons", {}, newGame, open, save, picker);
  return h("div.saves", {}, h("b", {}, "Games and saves"), buttons, reply.element, earlier);
}
