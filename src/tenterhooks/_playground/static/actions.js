// Everything that the reader can do. This is the only module that changes the state.
//
// The state changes only once Python has answered in full. So after an error, or after Stop, the
// game and the code are as they were. One worker plays, and another works out the odds.

import { Stopped } from "./engine.js";
import { readLink, rulesInWords } from "./links.js";
import { codeInEditor, same, STORED, storedPart } from "./state.js";

const SLOW_MS = { gameWorker: 1500, oddsWorker: 6000 };
const LARGEST_FILE = 20e6;
const ODDS_TAB = "Rules and odds";
const NO_QUESTION = { query: null, about: [], policy: null };

export class Actions {
  #queue = Promise.resolve();
  // The request whose odds are shown, or are being worked out.
  #oddsAsked = null;

  constructor({ state, store, examples, game, calculator }) {
    Object.assign(this, { state, store, examples, game, calculator });
  }

  get now() {
    return this.state.now;
  }

  // Opens the stored game or a link, and from then on keeps storage and the odds up to date.
  async begin() {
    await this.#inTurn(() => this.#resume());
    this.state.watch(Object.keys(STORED), () => this.#store());
    await this.openLink();
    const asksForOdds = ["tab", "code", "settings", "query", "about", "policy"];
    this.state.watch(asksForOdds, () => this.#workOutOdds());
  }

  // Another tab may have played on, or edited the code.
  catchUp() {
    if (this.store.hasChangedElsewhere()) this.#inTurn(() => this.#resume());
  }

  showTab(tab) {
    // A notice that offers a way back stays until the reader does something else.
    this.state.set({ tab, notice: this.now.notice?.earlier ? this.now.notice : null });
  }

  dismiss() {
    this.state.set({ notice: null });
  }

  setOffline(offline) {
    if (this.now.offline !== "updated") this.state.set({ offline });
  }

  stop() {
    if (this.now.gameWorker !== "idle") this.game.stop();
    if (this.now.oddsWorker !== "idle") this.calculator.stop();
  }

  // Playing. Each of these returns { ok, text }, for the control that was used to show.

  send(message) {
    const seen = this.now.view.revision; // On a slow phone, an impatient press then does nothing.
    return this.#act(async () => (await this.#play("send", {}, { message, seen })).reply);
  }

  enter(cameUp) {
    return this.#act(() => this.#play("enter", {}, { cameUp }));
  }

  setReal(real) {
    return this.#report(() => this.#play("set_real", {}, { real }));
  }

  pick(actor) {
    this.state.set({ actor });
  }

  seat(old, name) {
    return this.#act(async () => {
      const actor = old && old === this.now.actor ? name : this.now.actor;
      const { isNewGame } = await this.#play("seat", { actor }, { old, new: name });
      const dealt = isNewGame ? " The game has been set up afresh." : "";
      if (!old || !name) this.#tell((old ? `${old} leaves.` : `${name} joins.`) + dealt);
    });
  }

  look(looking) {
    return this.#act(() => this.#play("show", { looking }));
  }

  showWholeLog() {
    return this.#act(() => this.#play("show", { wholeLog: true }));
  }

  chooseGame(isChoosingGame) {
    this.state.set({ isChoosingGame, tab: "Play", notice: null });
  }

  startGame(changes) {
    const settings = { ...this.now.settings, ...changes };
    // A preset is a clean start, so a seed or a question from a link does not carry over.
    const isPreset = typeof changes.rules === "string";
    const fresh = isPreset && { settings: { ...settings, seed: "" }, ...NO_QUESTION };
    return this.#act(() => this.#replace("", () => this.#play("start", { settings, ...fresh })));
  }

  openFile(file) {
    return this.#act(async () => {
      if (file.size > LARGEST_FILE)
        throw new Error(`${file.name} is too large: the most is 20 MB.`);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
      const request = { file: btoa(text), examples: Object.values(this.examples) };
      const open = async () => {
        const { code } = this.now;
        await this.#play("open_file", {}, request);
        if (this.now.code !== code) this.state.set({ draft: this.now.code, ran: null });
      };
      await this.#replace(`Opened ${file.name}.`, open);
    });
  }

  // Earlier games and code

  goBack(earlier) {
    return this.#report(() => this.#replace("", () => this.#restore(earlier)));
  }

  forget(earlier) {
    this.store.forget(earlier);
    this.state.set({ earlier: this.store.earlier() });
    this.#store();
  }

  openLink() {
    return this.#inTurn(async () => {
      try {
        const link = readLink();
        if (link) await this.#follow(link);
      } catch (error) {
        this.#tell(`That link is damaged, so it was ignored. (${error.message})`);
      }
    });
  }

  ignoreLink() {
    this.state.set({ link: null, ran: null, notice: null, tab: "Play" });
  }

  // The workshop

  // `about` is the rule that the reader has just switched on, if they have.
  changeRules(changes, about) {
    const settings = { ...this.now.settings, ...changes };
    const odds = about && !this.now.pinned && { about: [about] };
    return this.#act(
      () =>
        this.#play("change_rules", {
          settings,
          isChoosingGame: false,
          rulesProblem: null,
          ...odds,
        }),
      (error) => this.refuseRules(error),
    );
  }

  refuseRules({ message, rule }) {
    this.state.set({ rulesProblem: { message, rule } });
  }

  edit(draft) {
    const { link } = this.now;
    this.state.set(link ? { link: { ...link, draft } } : { draft });
  }

  replaceDraft(draft) {
    if (!this.now.link && this.#isOwnCode(this.now.draft)) this.#archive(this.now);
    this.edit(draft);
    this.state.set({ ran: null });
  }

  run() {
    const showError = ({ message, line }) => this.state.set({ ran: { fault: { message, line } } });
    return this.#act(async () => {
      const before = { ...this.now, link: null };
      const { link } = this.now;
      const { isNewGame } = await this.#run(codeInEditor(this.now), link);
      if (link) this.#keep(before, "This is a new game, with the link's code.");
      else if (isNewGame && before.hasBegun) {
        const text = "This is a new game, as the old one does not fit the new code.";
        this.#keep({ ...before, draft: before.code || before.draft }, text);
      }
    }, showError);
  }

  ask(query) {
    this.state.set({ query });
  }

  choosePolicy(policy) {
    this.state.set({ policy });
  }

  pin(isPinned) {
    const { answer, query } = this.now.odds ?? {};
    this.state.set(isPinned ? { pinned: answer, query } : { pinned: null });
  }

  retryOdds() {
    this.#oddsAsked = null;
    this.#workOutOdds();
  }

  // Goes on with the stored game. If there is none, or it is damaged, sets up a new one.
  async #resume() {
    let stored = null;
    this.state.set({ earlier: this.store.earlier() });
    try {
      if ((stored = this.store.read())) return await this.#restore(stored);
    } catch (error) {
      const cause = error instanceof Stopped ? "you stopped it" : error.message;
      this.#tell(`The stored game could not be opened (${cause}), so this is a new one.`);
      if (stored) this.#archive(stored);
    }
    await this.#play("start", {
      ...STORED,
      draft: stored?.draft ?? Object.values(this.examples)[0],
    });
  }

  #restore(earlier) {
    return this.#play("show", { ...storedPart(earlier), looking: null, ran: null });
  }

  async #follow({ settings, code, example, ...question }) {
    if (example) {
      if (!Object.hasOwn(this.examples, example)) throw new Error("this site has no such example");
      code = this.examples[example];
      const run = () => this.#run(code, { settings });
      return this.#replace(`This is a new game, with the example ${example}.`, run);
    }
    if (code) {
      // It waits for Run, because the reader may not trust it.
      const link = { settings, code, draft: code, ...question };
      return this.state.set({ link, ran: null, tab: "Write a rule" });
    }
    // The reader's code is set aside, so that an edited copy cannot stand in for the site's rule.
    const start = () =>
      this.#play("start", { settings, code: "", link: null, ran: null, ...question });
    await this.#replace(`This is a new game, with ${rulesInWords(settings.rules)} on.`, start);
  }

  // Runs code, and switches on its rules. With a link, it starts the sender's game.
  async #run(code, link) {
    const before = this.now;
    const changes = { code, draft: code, link: null, isChoosingGame: false, rulesProblem: null };
    if (link) Object.assign(changes, { settings: link.settings, save: null });
    // Unedited code gets just the sender's rules, as they may have had some of their own off.
    const action = link?.code === code ? "start" : "run";
    const dropped = link ? [] : before.catalogue.own;
    const outcome = await this.#play(action, changes, { dropped });
    const { own } = this.now.catalogue;
    if (link || !same(own, before.catalogue.own)) {
      const { query = null, about = [], policy = null } = link ?? {};
      this.state.set({ query, about: about.length ? about : own, policy });
    }
    this.state.set({ ran: { fault: outcome.fault, printed: outcome.printed } });
    return outcome;
  }

  // Asks Python for a table, and only then takes on the changes to the state, with its answer.
  async #play(action, changes = {}, request = {}) {
    const { code, save, toMove, settings, looking, wholeLog } = { ...this.now, ...changes };
    const asked = { action, code, save, toMove, settings, looking, wholeLog, ...request };
    const { outcome, ...answer } = await this.game.ask(asked);
    // Only a pull passes the turn on, so whoever was picked stays picked through rolls.
    const hasTurnPassed = action !== "show" && answer.view.pulls !== this.now.view?.pulls;
    if (outcome.isNewGame || hasTurnPassed) answer.actor = null;
    this.state.set({ ...changes, ...answer, latest: answer.view.last_move });
    if (outcome.fault) {
      const { line, message } = outcome.fault;
      this.state.set({ ran: { fault: outcome.fault } });
      const where = line ? ` at line ${line}` : "";
      this.#tell(`To play on, fix the fault${where} or switch its rule off. ${message}`);
    }
    return outcome;
  }

  // Does something that takes the place of the game, and keeps the old one.
  async #replace(text, job) {
    const before = this.now;
    this.state.set({ wholeLog: false });
    await job();
    if (this.now.looking) await this.#play("show", { looking: null });
    this.state.set({
      isChoosingGame: false,
      rulesProblem: null,
      tab: "Play",
      opened: this.now.opened + 1,
    });
    this.#keep(before, text);
  }

  // Keeps a state that has been replaced, if anything would be lost, and offers the way back.
  #keep(before, text) {
    const isWorthKeeping = before.latest || this.#isOwnCode(before.draft);
    if (text) this.#tell(text, isWorthKeeping && before);
    if (isWorthKeeping) this.#archive(before);
  }

  #isOwnCode(code) {
    return code.trim() !== "" && !Object.values(this.examples).includes(code);
  }

  // Keeps a state that is being replaced. If storage is full, a notice holds on to it instead.
  #archive(state) {
    if (this.store.archive(state)) return this.state.set({ earlier: this.store.earlier() });
    this.#tell("Storage is full, so what you had is kept only while this notice shows.", state);
  }

  #store() {
    const wasChangedElsewhere = this.store.hasChangedElsewhere();
    this.state.set({ isStored: this.store.write(this.now) });
    if (wasChangedElsewhere) this.state.set({ earlier: this.store.earlier() });
  }

  // Shows a notice, perhaps with a button that goes back to an earlier state.
  #tell(text, earlier) {
    this.state.set({ notice: { text, earlier: earlier ? storedPart(earlier) : null } });
  }

  // Does something that the reader asked for. Returns its reply, or else whether it worked.
  #act(job, showError = () => {}) {
    return this.#inTurn(async () => {
      this.dismiss();
      try {
        return { ok: true, text: "", ...(await job()) };
      } catch (error) {
        if (error instanceof Stopped) error.message = "Stopped. Your game is as it was.";
        showError(error);
        return { ok: false, text: error.message };
      }
    });
  }

  // The same, for a control that has no place of its own for an error.
  #report(job) {
    return this.#act(job, (error) => this.#tell(error.message));
  }

  #inTurn(job) {
    const turn = this.#queue.then(() => this.#whileBusy("gameWorker", job));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  async #whileBusy(worker, job) {
    this.state.set({ [worker]: "busy" });
    const timer = setTimeout(() => this.state.set({ [worker]: "slow" }), SLOW_MS[worker]);
    try {
      return await job();
    } finally {
      clearTimeout(timer);
      this.state.set({ [worker]: "idle" });
    }
  }

  // Works out the odds, but only while they are in sight, to spare a phone's battery.
  async #workOutOdds() {
    const { tab, code, settings, query, about, policy, oddsWorker } = this.now;
    const { rules, players } = settings;
    const asked = { action: "odds", code, settings: { rules, players }, query, about, policy };
    if (tab !== ODDS_TAB || same(asked, this.#oddsAsked)) return;
    // When the odds in hand end, this is called again.
    if (oddsWorker !== "idle") return oddsWorker === "slow" && this.calculator.stop();
    this.#oddsAsked = asked;
    const report = (oddsProgress) => this.state.set({ oddsProgress });
    report({ done: 0 });
    const failed = (error) => ({
      ...this.now.odds,
      answer: null,
      fault: { message: error instanceof Stopped ? "They were stopped." : error.message },
    });
    await this.#whileBusy("oddsWorker", async () => {
      const odds = await this.calculator.ask(asked, report).catch(failed);
      this.state.set({ odds, oddsProgress: null });
    });
    this.#workOutOdds();
  }
}
