// The controls for making moves: whose go it is, pulls, deeds, rolls, and any choice that waits.

import { field, fill, folded, form, h, refill } from "./dom.js";
import { inputsFor, only } from "./forms.js";
import { HOST, nameOf } from "./players.js";
import { same } from "./state.js";

const USUAL_POOL = 3;
// A form's other fields, such as real dice and a note, are folded away.
const isCommon = (name) => ["pool", "cut", "options"].includes(name);
const isRare = (name) => !isCommon(name) && name !== "player";

export function movesPanel(state, actions, { guard, send, reply, ask }) {
  const first = h("div.moves", { role: "group", "aria-label": "Moves" });
  const others = h("div");
  const roller = rollForm((fields) => press({ kind: "roll", arguments: [], fields }));
  const dice = folded("Roll dice", roller.element);
  const details = folded("With real cards, or a note");
  // Who the next move is for. It follows the turn, until someone picks another player.
  let actor = null;
  let lead = null;

  const button = (label, onclick, style = "") => h(`button.${style}`, { onclick }, label);
  const forActor = (message) =>
    message.kind
      ? { ...message, fields: { ...message.fields, player: message.player ?? actor } }
      : message;
  const press = async (message) => reply.show(await guard(() => send(forActor(message))));

  function draw() {
    const { view, looking } = state.now;
    const undo = view.can_undo && button("Undo", () => press("undo"), "quiet");
    const canRoll = !view.waiting && Boolean(view.forms.roll);
    if (canRoll) roller.show(view.forms.roll, actor);
    const leadsWithDice = view.leads_with === "roll";
    if (!leadsWithDice) dice.append(roller.element);

    if (view.waiting) {
      refill(first, choices(view, looking));
      return refill(others, h("div.buttons", {}, undo));
    }
    const pull = view.forms.pull && { kind: "pull", label: "Pull a card", form: view.forms.pull };
    const deeds = view.deeds.filter((it) => [actor, HOST].includes(it.player));
    const moves = [pull, ...deeds.map((it) => ({ ...it, kind: "deed" }))].filter(Boolean);
    // The main move is the pull, unless the rules are about their dice or their deeds.
    const leader = leadsWithDice ? null : (view.leads_with === "deed" && moves[1]) || pull;
    const buttonFor = (it) => button(labelOf(it), () => begin(it), it === leader ? "primary" : "");
    const buttons = moves.filter((it) => it !== leader).map(buttonFor);
    const main = leadsWithDice ? canRoll && roller.element : leader && buttonFor(leader);
    refill(first, seats(view, looking), h("div.buttons", {}, main));
    const [summary] = details.children;
    const detailed = moves.map((it) => button(`${labelOf(it)}…`, () => open(it, true)));
    const piles = Object.entries(view.face_up).map(([pile, cards]) =>
      h("p", {}, h("b", {}, `${pile}: `), cards.join(" ")),
    );
    const apart = piles.length > 0 && h("small", {}, "Keep these apart from a real deck:");
    fill(details, summary, h("div.buttons", {}, detailed), apart, piles);
    refill(
      others,
      h("div.buttons", {}, buttons, undo),
      canRoll && !leadsWithDice && dice,
      moves.length > 0 && details,
    );
  }

  const labelOf = (move) =>
    move.kind === "pull"
      ? `${actor} pulls`
      : move.player === HOST
        ? `Host: ${move.label}`
        : move.label;

  function seats({ players, out }, looking) {
    if (!players.length) {
      const again = button("Play again", () => guard(() => actions.chooseGame(true)), "primary");
      return [h("p.title", {}, "Nobody is left at the table."), h("div.buttons", {}, again)];
    }
    const pick = (player) => () => {
      actor = player;
      draw();
    };
    const seat = (player) =>
      h("button", { "aria-pressed": `${player === actor}`, onclick: pick(player) }, player);
    return h(
      "div.seats",
      { role: "group", "aria-label": "Whose go" },
      h("span", {}, "Whose go?"),
      (isPlayer(looking) ? [looking] : players).map(seat),
      out.map((player) => h("s", { title: `${player} is out` }, player)),
    );
  }

  function choices({ waiting, choices, has_secrets: hasSecrets }, looking) {
    const people = waiting.waits_for.map((it) => (it === null ? "anyone" : nameOf(it)));
    // Nobody may decline for another player an offer that only that player can see.
    const open = choices.some((it) => it.kind === "choose") ? choices : [];
    const style = (it, at) => (at === 0 && it.kind === "choose" ? "primary" : "answer");
    const peekers = hasSecrets ? waiting.waits_for.filter((it) => it && it !== looking) : [];
    const look = (it) =>
      button(
        `I am ${nameOf(it)}`,
        () => guard(() => actions.look(it)),
        open.length ? "" : "primary",
      );
    return [
      h("p.title", {}, h("small", {}, `A choice for ${people.join(" or ")}`), waiting.prompt),
      waiting.needs && open.length > 0 && whatCameUp(),
      h(
        "div.buttons",
        {},
        open.map((it, at) => button(it.label, () => press(it.message), style(it, at))),
        peekers.map(look),
      ),
    ];
  }

  function whatCameUp() {
    const typed = h("input", { type: "text", placeholder: "9s, or 3 5", autocapitalize: "off" });
    const submit = h("button.primary", { type: "submit" }, "Go on");
    return form("form", () => press(typed.value), field("What came up", typed), submit);
  }

  // A move is made at once, unless it has options or may take a player out.
  function begin(move) {
    const hasOptions = Object.keys(move.form.properties.options.properties).length > 0;
    if (move.kind === "deed" && (hasOptions || move.unseats !== false)) return open(move, false);
    press(messageFor(move, {}));
  }

  function open(move, inDetail) {
    const values = { options: otherPlayerFor(move.form, state.now.view.players, actor) };
    const common = inputsFor(only(move.form, isCommon), values, { withSteppers: true });
    const rare = inputsFor(only(move.form, (name) => inDetail && isRare(name)));
    const who = move.player === HOST ? "Host" : actor;
    const submit = async () => {
      const answer = await send(forActor(messageFor(move, { ...common.read(), ...rare.read() })));
      return answer.ok ? reply.show(answer) : answer;
    };
    ask({
      title: `${who}: ${move.label}`,
      content: [
        move.unseats && h("p", {}, "This takes a player out of the game."),
        common.elements,
        rare.elements,
      ],
      confirm: "Do it",
      submit,
    });
  }

  state.watch(["view", "looking"], ({ view, looking }) => {
    actor = isPlayer(looking) ? looking : view.next_player;
    if (lead !== view.leads_with) dice.open = view.leads_with === "none";
    lead = view.leads_with;
    draw();
  });
  return { first, others };
}

const isPlayer = (looking) => looking !== null && looking !== HOST;

const messageFor = ({ kind, name, player }, fields) => ({
  kind,
  arguments: kind === "deed" ? [name] : [],
  player,
  fields,
});

// Starts each of a form's options that names a player on the one after the actor.
function otherPlayerFor(schema, players, actor) {
  const next = players[(players.indexOf(actor) + 1) % players.length];
  const options = Object.entries(schema.properties.options.properties);
  const naming = options.filter(([, it]) => same((it.anyOf?.[0] ?? it).enum, players));
  return Object.fromEntries(schema.title === "Pull" ? [] : naming.map(([name]) => [name, next]));
}

// The dice and the Cut stay as they were set. All else is for one roll only, and is then cleared.
function rollForm(roll) {
  const element = h("div.roll");
  let [schema, readSize] = [null, () => ({ pool: USUAL_POOL })];
  const submit = h("button.primary", { type: "submit" });

  function draw() {
    const size = inputsFor(
      only(schema, (it) => it === "pool" || it === "cut"),
      readSize(),
      { withSteppers: true },
    );
    const options = inputsFor(
      only(schema, (it) => it === "options"),
      {},
      { withSteppers: true },
    );
    const rare = inputsFor(only(schema, isRare));
    readSize = size.read;
    const send = async () => {
      if ((await roll({ ...size.read(), ...options.read(), ...rare.read() })).ok) draw();
    };
    const inputs = h("div.row", {}, size.elements, options.elements);
    const more = folded("Real dice, a secret roll, or a note", h("div.row", {}, rare.elements));
    refill(element, form("form", send, inputs, h("div.buttons", {}, submit), more));
  }

  function show(latest, actor) {
    const isChanged = !same(latest, schema);
    schema = latest;
    submit.textContent = actor ? `${actor} rolls` : "Roll";
    if (isChanged) draw();
  }

  return { element, show };
}
