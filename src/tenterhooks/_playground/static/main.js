// Starts each playground on the page: it loads Python, and joins the panels to the state.

import { Actions } from "./actions.js";
import { fill, h, tabs } from "./dom.js";
import { editorPanel } from "./editor.js";
import { download, Engine } from "./engine.js";
import { guardAgainstDoubleTaps } from "./guard.js";
import { notices, untilLinkIsRun } from "./notices.js";
import { oddsPanel } from "./odds.js";
import { askToKeepStorage, keepOffline, watchForUpdates } from "./offline.js";
import { playPanel } from "./play.js";
import { rulesForm } from "./rules.js";
import { sharePanel } from "./share.js";
import { State } from "./state.js";
import { openStore } from "./storage.js";

const fromTop = (address) => new URL(address, new URL("../../", import.meta.url)).href;

async function start(root, name) {
  const state = new State();
  let actions = null;
  // If a new build arrives while this one is still loading, nobody will miss the old one.
  watchForUpdates((news) => (state.now.view ? actions.setOffline(news) : location.reload()));

  const progress = h("progress", { max: 1, value: 0, "aria-label": "Loading" });
  const loading = h("p", { role: "status" }, "Loading Python. The first time, that is about 7 MB.");
  fill(root, loading, progress);
  const site = await (await fetch(new URL("site.json", import.meta.url))).json();
  const files = await download(site.python.map(fromTop), (done) => (progress.value = 0.8 * done));
  const [game, calculator] = [new Engine(files, site.targets), new Engine(files, site.targets)];
  await game.start();

  const examples = JSON.parse(root.dataset.examples);
  actions = new Actions({ state, store: openStore(name), examples, game, calculator });
  guardAgainstDoubleTaps(root, state);
  const messages = notices(state, actions);
  root.append(messages); // It has the Stop button, in case the stored code hangs.
  await actions.begin();
  fill(root, layOut(state, actions, examples, site.editor.map(fromTop)), messages);
  state.watch(["gameWorker", "oddsWorker"], (now) =>
    Object.assign(root.dataset, { game: now.gameWorker, odds: now.oddsWorker }),
  );

  // On a phone, the page's heading would push the buttons out of sight.
  const isNearTop = root.getBoundingClientRect().top < innerHeight / 2;
  if (state.now.opened || (isNearTop && !state.now.isChoosingGame)) root.scrollIntoView();

  addEventListener("hashchange", () => actions.openLink());
  for (const event of ["focus", "storage"]) addEventListener(event, () => actions.catchUp());
  // Whoever picks up the phone next must not find someone's secrets on it.
  document.addEventListener("visibilitychange", () => state.now.looking && actions.look(null));
  // Firefox asks the reader, so this waits until there is a game to keep.
  state.watch(["isChoosingGame"], ({ isChoosingGame }) => isChoosingGame || askToKeepStorage());
  keepOffline(fromTop(site.offline), files).then((news) => actions.setOffline(news));
}

function layOut(state, actions, examples, editorScripts) {
  const odds = oddsPanel(state, actions);
  const columns = h("div.columns", {}, odds.element, rulesForm(state, actions));
  const panels = {
    Play: untilLinkIsRun(state, actions, playPanel(state, actions)),
    "Rules and odds": untilLinkIsRun(state, actions, h("div", {}, odds.summary, columns)),
    "Write a rule": editorPanel(state, actions, examples, editorScripts),
    Share: untilLinkIsRun(state, actions, sharePanel(state, examples)),
  };
  const { list, show } = tabs(panels, (tab) => actions.showTab(tab));
  state.watch(["tab"], ({ tab }) => show(tab));
  return [list, Object.values(panels)];
}

for (const [index, root] of document.querySelectorAll(".th-playground").entries()) {
  await start(root, index).catch((error) =>
    fill(root, h("p.problem", { role: "alert" }, `Python could not be loaded: ${error.message}`)),
  );
}
