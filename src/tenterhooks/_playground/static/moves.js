// The controls for making moves: whose go it is, pulls, deeds, rolls, and any choice that waits.

import { folded, form, h, refill } from "./dom.js";
import { inputsFor, only } from "./forms.js";
import { HOST, nameOf } from "./players.js";
import { whatCameUp } from "./real.js";
import { same } from "./state.js";

const USUAL_POOL = 3;
const isCommon = (name) => ["pool", "cut", "options"].includes(name);
// These fields are folded away. Real cards and dice have none, as the table asks for them.
const isRare = (name) => ["secret", "note"].includes(name);
const RARE = "In secret, or with a note";

export function movesPanel(state, actions, { send, enter, reply, ask }) {
  const first = h("div.moves", { role: "group", "aria-label": "Moves" });
  const others = h("div");
  const roller = rollForm((fields) => press({ kind: "roll", arguments: [], fields }));
  const dice = folded("Roll dice", roller.element);
  // Who the next move is for.
  let actor = null;
  let lead = null;

  const button = (label, onclick, style = "") => h(`button.${style}`, { onclick }, label);
  const forActor = (message) =>
    message.kind
      ? { ...message, fields: { ...message.fields, player: message.player ?? actor } }
      : message;
  const press = async (message) => reply.show(await send(forActor(message)));

  function draw() {
    const { view, looking } = state.now;
    const undo = view.can_undo && button("Undo", () => press("undo"), "quiet");
    const canRoll = !view.waiting && Boolean(view.forms.roll);
    if (canRoll) roller.show(view.forms.roll, actor);
    const leadsWithDice = view.leads_with === "roll";
    if (!leadsWithDice) dice.append(roller.element);

    if (view.waiting) {
      const onEnter = async (cameUp) => reply.show(await enter(cameUp));
      refill(first, view.asked ? whatCameUp(view.asked, onEnter) : choices(view, looking));
      return refill(others, h("div.buttons", {}, undo));
    }
    const options = view.forms.pull && inputsFor(only(view.forms.pull, isCommon));
    const pull = options && { kind: "pull", read: options.read };
    const deeds = view.deeds.filter((deed) => [actor, HOST].includes(deed.player));
    const moves = [pull, ...deeds.map((deed) => ({ ...deed, kind: "deed" }))].filter(Boolean);
    // The main move is the pull, unless the rules are about their dice or their deeds.
    const leader = leadsWithDice ? null : (view.leads_with === "deed" && moves[1]) || pull;
    const buttonFor = (move) =>
      button(labelOf(move), () => begin(move), move === leader ? "primary" : "");
    const buttons = moves.filter((move) => move !== leader).map(buttonFor);
    const main = leadsWithDice ? canRoll && roller.element : leader && buttonFor(leader);
    refill(first, seats(view, looking), h("div.buttons", {}, main));
    refill(
      others,
      h("div.row", {}, options?.elements),
      h("div.buttons", {}, buttons, undo),
      canRoll && !leadsWithDice && dice,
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
      const again = button("Play again", () => actions.chooseGame(true), "primary");
      return [h("p.title", {}, "Nobody is left at the table."), h("div.buttons", {}, again)];
    }
    const seat = (player) =>
      h(
        "button",
        { "aria-pressed": `${player === actor}`, onclick: () => actions.pick(player) },
        player,
      );
    return h(
      "div.seats",
      { role: "group", "aria-label": "Whose go" },
      h("span", {}, "Whose go?"),
      (isPlayer(looking) ? [looking] : players).map(seat),
      out.map((player) => h("s", { title: `${player} is out` }, player)),
    );
  }

  function choices({ waiting, choices, has_secrets: hasSecrets }, looking) {
    const people = waiting.waits_for.map((player) => (player === null ? "anyone" : nameOf(player)));
    // Nobody may decline for another player an offer that only that player can see.
    const open = choices.some((choice) => choice.kind === "choose") ? choices : [];
    const style = (choice, at) => (at === 0 && choice.kind === "choose" ? "primary" : "answer");
    const peekers = hasSecrets
      ? waiting.waits_for.filter((player) => player && player !== looking)
      : [];
    const look = (person) =>
      button(`I am ${nameOf(person)}`, () => actions.look(person), open.length ? "" : "primary");
    return [
      h("p.title", {}, h("small", {}, `A choice for ${people.join(" or ")}`), waiting.prompt),
      h(
        "div.buttons",
        {},
        open.map((choice, at) =>
          button(choice.label, () => press(choice.message), style(choice, at)),
        ),
        peekers.map(look),
      ),
    ];
  }

  // A move is made at once, unless it is a deed that has options or may take a player out.
  function begin(move) {
    if (move.kind === "pull") return press(messageFor(move, move.read()));
    const hasOptions = Object.keys(move.form.properties.options.properties).length > 0;
    return hasOptions || move.unseats !== false ? open(move) : press(messageFor(move, {}));
  }

  function open(move) {
    const values = { options: otherPlayerFor(move.form, state.now.view.players, actor) };
    const common = inputsFor(only(move.form, isCommon), values, { withSteppers: true });
    const rare = inputsFor(only(move.form, isRare));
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
        folded(RARE, rare.elements),
      ],
      confirm: "Do it",
      submit,
    });
  }

  state.watch(["view", "looking", "actor"], ({ view, looking, actor: picked }) => {
    actor = [looking, picked].find((player) => view.players.includes(player)) ?? view.next_player;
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
  const naming = options.filter(([, option]) => same((option.anyOf?.[0] ?? option).enum, players));
  return Object.fromEntries(naming.map(([name]) => [name, next]));
}

// The dice and the Cut stay as they were set. All else is for one roll only, and is then cleared.
function rollForm(roll) {
  const element = h("div.roll");
  let [schema, readSize] = [null, () => ({ pool: USUAL_POOL })];
  const submit = h("button.primary", { type: "submit" });

  function draw() {
    const size = inputsFor(
      only(schema, (name) => name === "pool" || name === "cut"),
      readSize(),
      { withSteppers: true },
    );
    const options = inputsFor(
      only(schema, (name) => name === "options"),
      {},
      { withSteppers: true },
    );
    const rare = inputsFor(only(schema, isRare));
    readSize = size.read;
    const send = async () => {
      if ((await roll({ ...size.read(), ...options.read(), ...rare.read() })).ok) draw();
    };
    const inputs = h("div.row", {}, size.elements, options.elements);
    const more = folded(RARE, h("div.row", {}, rare.elements));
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
