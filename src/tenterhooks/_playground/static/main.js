// Starts each playground on the page, and holds its state.
//
// The state changes only once Python has answered in full. So after an error, or after Stop, the
// game and the code are as they were. One worker plays, and another works out the odds.

import { fill, h, tabs } from "./dom.js";
import { editorPanel } from "./editor.js";
import { Engine, Stopped } from "./engine.js";
import { earlierPanel, readLink, sharePanel, Store } from "./storage.js";
import { oddsPanel } from "./odds.js";
import { rulesForm } from "./rules.js";
import { tablePanel } from "./table.js";

const PLAYERS = ["Ann", "Bo", "Cy", "Di"];
const SLOW_MS = 700;
const FROM_A_LINK =
  "This link brought some code. It has not been run. Read it, and press Run only if you trust it.";

class Playground {
  // `code` is what the reader last ran, and `draft` is what is in the editor. Only `code` is ever run.
  // `link` has the code and settings of a link that waits for Run. `latest` describes the last move.
  state = { settings: null, save: null, code: "", draft: "", link: null, latest: null };
  queue = Promise.resolve();

  constructor(root, name, site) {
    const examples = JSON.parse(root.dataset.examples);
    this.examples = Object.values(examples);
    this.state.draft = this.examples[0];
    this.root = root;
    [this.game, this.calculator] = [new Engine(site), new Engine(site)];
    this.store = new Store(name, () => this.showEarlier());
    this.table = tablePanel({
      send: (message) => this.send(message),
      newGame: () => this.newGame(),
    });
    this.rules = rulesForm({ choose: (settings) => this.choose(settings) });
    this.odds = oddsPanel({ retry: () => this.workOutOdds() });
    this.share = sharePanel(() => ({ ...this.state, file: this.view.file }));
    this.editor = editorPanel({
      examples,
      run: (code) => this.run(code),
      edited: (draft) => this.keep({ draft }),
    });
    this.earlier = earlierPanel({ goBack: (state) => this.goBack(state) });
    this.unapplied = h(
      "p.problem",
      { hidden: true },
      "Your latest changes are not in this game yet. See the note under Rules and odds.",
    );
    this.notice = h("p.notice", { role: "alert" });
    this.stopBar = h(
      "p.stop",
      { hidden: true },
      "Python is busy… ",
      h("button", { onclick: () => this.stop() }, "Stop"),
    );
    const panels = {
      Play: h(
        "section",
        {},
        this.unapplied,
        this.table.element,
        this.editor.trace,
        this.earlier.element,
      ),
      "Rules and odds": h(
        "section",
        {},
        this.odds.summary,
        h("div.columns", {}, this.rules.element, this.odds.element),
      ),
      "Write a rule": this.editor.element,
      Share: this.share.element,
    };
    this.tabs = tabs(panels);
    this.parts = [this.tabs.list, this.notice, ...Object.values(panels), this.stopBar];
  }

  async start() {
    const progress = h("progress", { max: 1, value: 0, "aria-label": "Loading" });
    fill(
      this.root,
      h("p", { role: "status" }, "Loading Python. The first time, that is about 7 MB."),
      progress,
    );
    await this.game.start((done) => (progress.value = done));
    fill(this.root, this.parts);
    await this.inTurn(async () => {
      await this.resume();
      await this.openLink();
    });
    addEventListener("hashchange", () => this.inTurn(() => this.openLink()));
    // Another tab may have played on, or edited the code.
    addEventListener("focus", () => {
      if (this.store.hasChangedElsewhere()) this.inTurn(() => this.resume());
    });
  }

  // Goes on with the stored game. If there is none, or it is damaged, starts a new one.
  async resume() {
    this.showEarlier();
    try {
      const stored = this.store.read();
      if (stored) {
        this.state.draft = stored.draft; // The editor's text is kept even if the game is damaged.
        return await this.restore(stored);
      }
    } catch (error) {
      const cause = error instanceof Stopped ? "you stopped it" : error.message;
      this.tell(`The stored game could not be opened (${cause}), so this is a new one.`);
    }
    this.editor.showCode(this.state.draft);
    const { standard } = await this.game.ask("catalogue", { code: "" });
    await this.update({
      code: "",
      save: null,
      settings: { rules: standard, players: PLAYERS, seed: "" },
    });
  }

  async restore({ code, save, settings, draft, link }) {
    await this.update({ code, save }, settings);
    this.keep({ draft, link });
    this.editor.showCode(draft);
    if (link?.code === draft) this.tell(FROM_A_LINK);
  }

  async openLink() {
    const before = this.state;
    try {
      const link = readLink({ players: PLAYERS });
      if (!link) return;
      if (link.code) {
        this.keep({ draft: link.code, link });
        this.editor.showCode(link.code);
        this.tabs.show("Write a rule");
      } else {
        await this.update({ save: null, settings: link.settings });
      }
      const text = link.code
        ? FROM_A_LINK
        : `This is a new game, with ${Object.keys(link.settings.rules.rules).join(", ") || "no rules"} on.`;
      this.replaced(before, text);
    } catch (error) {
      this.tell(`That link is damaged, so it was ignored. (${error.message})`);
    }
  }

  // Says that the game or the code has been replaced, and offers the old one back.
  replaced(before, text) {
    this.archive(before);
    const button = h("button", { onclick: () => this.goBack(before) }, "Go back to what I had");
    this.tell(text, " ", button);
  }

  // Adds a state to the earlier ones, if it has any moves or any code of the reader's own.
  archive(state) {
    if (state.latest || !this.examples.includes(state.draft)) this.store.archive(state);
  }

  showEarlier() {
    this.earlier.show(this.store.earlier());
  }

  goBack(state) {
    this.tabs.list.querySelector("[aria-selected=true]").focus();
    return this.act(async () => {
      const before = this.state;
      await this.restore(state);
      this.archive(before);
    });
  }

  // Asks Python to play, and only then takes on the new state and redraws.
  async update(request, known = this.state.settings, { fromForm = false } = {}) {
    const { code = this.state.code } = request;
    const catalogue =
      code === this.state.code && this.catalogue
        ? this.catalogue
        : await this.game.ask("catalogue", { code });
    const view = await this.game.ask("play", {
      save: this.state.save,
      joining: [],
      leaving: [],
      ...request,
      code,
    });
    const { rules, players, log } = view.screen;
    const settings = { ...(request.settings ?? known), rules };
    if (request.message) settings.players = followRename(settings.players, this.view, players);
    // Add any player who joined by a command. Players who are out stay listed for the next game.
    settings.players = [...new Set([...settings.players, ...players])];
    const isNew =
      catalogue !== this.catalogue ||
      JSON.stringify(settings) !== JSON.stringify(this.state.settings);
    Object.assign(this, { catalogue, view });
    this.keep({ code, settings, save: view.save, latest: log.at(-1)?.text ?? null });
    this.table.show(view);
    this.editor.showTrace(view.trace);
    this.share.show();
    if (isNew && !fromForm) this.rules.show(catalogue.entries, catalogue.own, settings);
    if (isNew || fromForm) {
      this.unapplied.hidden = true;
      this.workOutOdds();
    }
    if (view.fault) {
      this.editor.showError(view.fault);
      const where = view.fault.line ? ` at line ${view.fault.line}` : "";
      this.tell(`To play on, fix the fault${where} or switch its rule off. ${view.fault.message}`);
    }
    return view;
  }

  // Changes the rules and the players. A game that has not begun is set up again from the start.
  apply(settings, request, options) {
    const { log, pending } = this.view.screen;
    const without = (names, others) => names.filter((name) => !others.includes(name));
    const [now, before] = [settings.players, this.state.settings.players];
    const save = log.length || pending ? this.state.save : null;
    const changes = {
      save,
      settings,
      joining: without(now, before),
      leaving: without(before, now),
    };
    return this.update({ ...changes, ...request }, settings, options);
  }

  send(message) {
    return this.act(async () => (await this.update({ message })).reply);
  }

  newGame() {
    return this.act(async () => {
      const before = this.state;
      await this.update({ save: null, settings: before.settings });
      this.replaced(before, "This is a new game.");
    });
  }

  choose(settings) {
    const refuse = () => {
      this.unapplied.hidden = false;
      this.odds.showProblem("These rules cannot be used as they are. See the note in the list.");
    };
    if (!settings) return refuse();
    return this.act(
      () => this.apply(settings, {}, { fromForm: true }),
      (error) => {
        this.rules.showProblem(error);
        refuse();
      },
    );
  }

  run(code) {
    return this.act(
      async () => {
        const before = this.state;
        this.editor.say();
        const { entries, own, printed } = await this.game.ask("catalogue", { code });
        const linked = before.link?.code === code ? before.link.settings : null;
        const settings = linked ?? withRules(before.settings, entries, own, this.catalogue.own);
        const opens =
          !linked &&
          (await this.game.ask("play", { code, save: before.save }).then(() => true, rethrowStop));
        const view = await this.apply(settings, opens ? { code } : { code, save: null });
        this.keep({ link: null });
        if (!opens && before.latest)
          this.replaced(
            { ...before, draft: before.code || before.draft },
            "This is a new game, because the old one does not fit the new code.",
          );
        if (view.fault) return;
        const output = printed !== "" && h("samp", {}, printed);
        const go = (tab) => h("button", { onclick: () => this.tabs.show(tab) }, tab);
        if (own.length)
          this.editor.say(
            `Now in the game: ${own.join(", ")}. `,
            go("Play"),
            " ",
            go("Rules and odds"),
            output,
          );
        else this.editor.say("That ran, but it defines no class with @th.rule.", output);
      },
      (error) => this.editor.showError(error),
    );
  }

  // Does something that the reader asked for, and shows any error.
  act(job, showError = (error) => this.tell(error.message)) {
    return this.inTurn(async () => {
      this.tell();
      try {
        return await job();
      } catch (error) {
        if (!(error instanceof Stopped)) return showError(error);
        this.rules.show(this.catalogue.entries, this.catalogue.own, this.state.settings);
        return this.tell("Stopped. Your game and your code are as they were.");
      }
    });
  }

  inTurn(job) {
    const turn = this.queue.then(() => this.whileBusy("game", job));
    this.queue = turn.catch(() => {});
    return turn;
  }

  // Shows the Stop button if a job takes a while.
  async whileBusy(worker, job) {
    const mark = (value) => {
      this.root.dataset[worker] = value;
      this.stopBar.hidden = ![this.root.dataset.game, this.root.dataset.odds].includes("slow");
    };
    mark("busy");
    const timer = setTimeout(mark, worker === "odds" ? 8 * SLOW_MS : SLOW_MS, "slow");
    try {
      return await job();
    } finally {
      clearTimeout(timer);
      mark("idle");
    }
  }

  stop() {
    if (this.root.dataset.game !== "idle") this.game.stop();
    if (this.root.dataset.odds !== "idle") this.calculator.stop();
  }

  // Works out the odds of the latest settings. Settings that are passed over meanwhile are skipped.
  async workOutOdds() {
    this.oddsAreStale = true;
    if (this.root.dataset.odds === "slow") this.calculator.stop();
    if (["busy", "slow"].includes(this.root.dataset.odds)) return;
    while (this.oddsAreStale) {
      this.oddsAreStale = false;
      this.odds.showProgress(0, false);
      const { code, settings } = this.state;
      try {
        this.odds.show(
          await this.whileBusy("odds", () =>
            this.calculator.ask("odds", { code, settings }, this.odds.showProgress),
          ),
        );
      } catch (error) {
        const isStopped = error instanceof Stopped;
        if (error.line) this.editor.showError(error);
        this.odds.showProblem(
          isStopped ? "The odds were stopped." : `There are no odds. ${error.message}`,
          isStopped,
        );
      }
    }
  }

  keep(changes) {
    this.state = { ...this.state, ...changes };
    if (!this.store.write(this.state))
      this.tell("This browser will not store the game. Download it before you leave.");
  }

  tell(...parts) {
    fill(this.notice, parts);
  }
}

function rethrowStop(error) {
  if (error instanceof Stopped) throw error;
  return false;
}

// Switches on the editor's rules, with whatever they need, in place of its earlier ones.
function withRules(settings, entries, own, earlier) {
  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  const wanted = new Set(own);
  for (const name of wanted) byName.get(name)?.needs.forEach((need) => wanted.add(need));
  const excluded = [...wanted].flatMap((name) => byName.get(name)?.excludes ?? []);
  const kept = Object.entries(settings.rules.rules).filter(
    ([name]) => ![...earlier, ...own, ...excluded].includes(name),
  );
  const rules = Object.fromEntries([...[...wanted].map((name) => [name, {}]), ...kept]);
  return { ...settings, rules: { ...settings.rules, rules } };
}

for (const [index, root] of document.querySelectorAll(".th-playground").entries()) {
  try {
    const site = await (await fetch(new URL("site.json", import.meta.url))).json();
    site.pyodide = new URL(site.pyodide, import.meta.url).href;
    await new Playground(root, index, site).start();
  } catch (error) {
    const advice =
      "Check your connection and reload the page. If this is your own site, check tenterhooks_pyodide in conf.py.";
    fill(
      root,
      h("p.problem", { role: "alert" }, `Python could not be loaded (${error.message}). ${advice}`),
    );
  }
}

// If a command has swapped one seated name for another, swaps it in the list of players too.
function followRename(listed, view, seated) {
  const before = view?.screen.players ?? seated;
  if (before.length !== seated.length) return listed;
  return listed.map((name) => seated[before.indexOf(name)] ?? name);
}
