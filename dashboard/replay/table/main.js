// The whole table. Stepping stays in the browser; only `request` asks the server for anything.

const STEP_MILLISECONDS = 380;
const ADDRESS_MILLISECONDS = 350; // browsers limit how often a page may rewrite its address

const LEGEND =
  "The key card is purple, and any other cards that could go home next are gold. One that is face down has a coloured back.";

/** The game's name and where it stands, and at the end of a loss, a second line with its cause. */
function captionOf({ title, steps, opening, summary, ending, cause }, ply) {
  const isOver = ply >= steps.length;
  const place = ply && steps.length ? `Move ${Math.min(ply, steps.length)} of ${steps.length}.` : "The deal.";
  const heading = make("span", {}, make("b", {}, `${title}:`), ` ${place} `);
  if (isOver && cause) return [make("div", {}, heading, make("b", { class: "lost" }, ending)), make("div", {}, cause)];
  return [heading, (isOver ? ending : summary ?? (ply ? "" : opening)) ?? ""];
}

class Table {
  constructor(parent) {
    // After a click anywhere in here the focus is on the table itself, so that Space plays.
    const onmousedown = (event) => event.target.closest("button") && event.preventDefault();
    const onpointerdown = () => this.focus();
    this.root = make("div", { class: "table", tabindex: -1, onmousedown, onpointerdown });
    this.felts = [];
    this.queue = [];
    this.path = location.pathname;
    parent.append(this.root);
    new ResizeObserver(() => this.root.clientWidth !== this.width && this.fit()).observe(this.root);
  }

  update(data, send) {
    const before = this.data;
    Object.assign(this, { data, send });
    const differs = (key) => JSON.stringify(data[key]) !== JSON.stringify(before?.[key]);
    const isNewView = differs("address");
    const isAnswer = differs("answers");
    const hasNewChances = String(data.games[0].chances) !== String(before?.games[0].chances);
    if (!isAnswer && !hasNewChances && !["address", "actions", "news"].some(differs)) return;

    this.stopPlaying();
    const sameDeals = !differs("deals");
    if (sameDeals) this.felts.forEach((felt, side) => felt.load(data.games[side]));
    else this.felts = data.games.map((game) => this.newFelt(game));
    for (const felt of this.felts) felt.peers = this.felts;
    this.last = Math.max(...data.games.map((game) => game.steps.length));
    const newlyFatal = data.games[0].fatal && data.games[0].fatal !== before?.games[0].fatal;
    if (isNewView || (isAnswer && data.legal)) this.ply = data.ply;
    else if (newlyFatal) this.ply = data.games[0].fatal;
    this.ply = clamp(this.ply, 0, this.last);
    this.notice = null;
    this.build(sameDeals);
    this.news.textContent = data.news ?? ""; // which takes room from the felt
    this.fit();
    this.writeAddress();
    if (isNewView && document.activeElement.matches("input") && !this.cameByTab) this.focus();
    if (isNewView && data.autoplay) this.toggle();
    if (isNewView && !isAnswer) this.queue = [];
    if (isNewView || isAnswer) this.waiting = false;
    this.runQueue();
  }

  newFelt(game) {
    const felt = new Felt(game);
    const onGesture = (gesture) => this.request(() => this.moveRequest(felt, gesture));
    attachPointer(felt, () => this.data.legal?.[this.ply], onGesture);
    return felt;
  }

  /** The felts stay in the page while the deal is the same, so that their cards glide. */
  build(sameDeals) {
    const { data } = this;
    if (!sameDeals) {
      this.captions = this.felts.map(() => make("div", { class: "caption" }));
      const sides = this.felts.map((felt, n) => make("div", { class: "side" }, this.captions[n], felt.element));
      [this.bar, this.news, this.aside, this.legend] = ["bar", "news", "aside", "legend"].map((name) => make("div", { class: name }));
      this.news.setAttribute("role", "status");
      this.root.replaceChildren(this.bar, this.news, this.aside, make("div", { class: "felts" }, ...sides), this.legend);
    }
    this.root.classList.toggle("pair", this.felts.length > 1);
    this.root.classList.toggle("playing", Boolean(data.legal));
    this.controls = new Controls(this);
    this.panel = new Panel(this.felts, this.last, data.parting, (ply) => this.waiting || this.seek(ply));
    this.bar.replaceChildren(...this.controls.elements);
    this.aside.replaceChildren(this.panel.element);
  }

  fit() {
    this.width = this.root.clientWidth;
    if (!this.width || !this.felts.length) return;
    const top = this.felts[0].element.getBoundingClientRect().top;
    const height = window.innerHeight - clamp(top, 200, 330) - (this.data.games[0].keyCard ? 26 : 12);
    const areStacked = this.felts[0].element.offsetTop !== this.felts.at(-1).element.offsetTop;
    for (const felt of this.felts) felt.fit(areStacked ? height / 2 : height);
    this.show();
  }

  show() {
    const { data, ply } = this;
    const newsIsCurrent = (data.newsPly ?? ply) === ply;
    const hint = newsIsCurrent && data.hint;
    this.felts.forEach((felt, side) => {
      felt.show(ply);
      if (hint) felt.show(ply, felt.cardsOf(hint));
      felt.point(hint ? [hint] : []);
      this.captions[side].replaceChildren(...captionOf(felt.game, ply));
    });
    const [first, second] = this.felts;
    if (second) [first, second].forEach((felt) => felt.markDifferences(felt === first ? second : first));
    const hasLost = this.felts.some(({ game }) => game.keyCard && ply >= game.steps.length);
    this.legend.textContent = hasLost ? LEGEND : "";
    this.news.textContent = this.notice ?? (newsIsCurrent ? data.news ?? "" : "");
    this.panel.show(ply);
    this.controls.show(ply, this.last, Boolean(this.timer));
    this.root.dataset.ply = ply;
  }

  /** In place of the present entry of the history, so that a reload or Back returns to this ply. */
  writeAddress() {
    this.addressTimer = clearTimeout(this.addressTimer);
    this.addressWritten = performance.now();
    if (location.pathname !== this.path || !this.root.isConnected) return;
    const query = new URLSearchParams({ ...this.data.address, ply: this.ply });
    history.replaceState(history.state, "", `${this.path}?${query}`);
  }

  /** Back or Forward may lead to another ply of the game that is already on show. */
  readAddress() {
    this.addressTimer = clearTimeout(this.addressTimer);
    const query = new URLSearchParams(location.search);
    const ply = query.get("ply");
    query.delete("ply");
    if (String(query) === String(new URLSearchParams(this.data.address)) && ply) this.seek(Number(ply));
  }

  goTo(ply) {
    this.ply = clamp(ply, 0, this.last);
    this.notice = null;
    this.show();
    const wait = this.addressWritten + ADDRESS_MILLISECONDS - performance.now();
    const entry = location.href;
    if (wait <= 0) return this.writeAddress();
    this.addressTimer ??= setTimeout(() => location.href === entry && this.writeAddress(), wait);
  }

  seek(ply) {
    this.stopPlaying();
    this.goTo(ply);
  }

  step(by) {
    this.request(() => void this.seek(this.ply + by));
  }

  toggle() {
    if (this.timer) return this.seek(this.ply);
    const advance = () => (this.ply < this.last && this.root.isConnected ? this.goTo(this.ply + 1) : this.seek(this.ply));
    this.timer = setInterval(advance, STEP_MILLISECONDS);
    this.goTo(this.ply === this.last ? 0 : this.ply);
  }

  stopPlaying() {
    this.timer = clearInterval(this.timer);
  }

  focus() {
    this.root.focus({ preventScroll: true });
  }

  moveRequest(felt, { number, target }) {
    if (number === undefined) return { do: "move" };
    const { pile } = felt.cards[number].dataset;
    const card = felt.game.cards[number];
    const isFaceDown = felt.cards[number].classList.contains("down");
    // A column's twin cards look the same to the engine, which takes the upper one to be meant.
    if (!isFaceDown && felt.cardsOf(`${card}:${felt.inMoves(pile)}-f`).includes(number)) {
      return { do: "move", card, pile, target };
    }
    this.notice = `That card cannot move: it is ${isFaceDown ? "face down" : "covered"}.`;
    this.show();
  }

  /**
   * `next()` gives what to ask the server, or deals with the matter itself. While the server is
   * answering, requests wait their turn, so that quick taps are not lost.
   */
  request(next) {
    this.queue.push(next);
    this.runQueue();
  }

  runQueue() {
    while (!this.waiting && this.queue.length) {
      const action = this.queue.shift()();
      if (!action) continue;
      this.stopPlaying();
      this.writeAddress();
      this.waiting = true;
      this.send("action", { ...action, ply: this.ply });
    }
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const table = (parentElement.cardTable ??= new Table(parentElement));
  table.update(data, setTriggerValue);
  table.listening?.abort();
  const listening = (table.listening = new AbortController());
  const listen = (type, handler) => window.addEventListener(type, handler, { signal: listening.signal });
  listen("keydown", (event) => {
    table.cameByTab = event.key === "Tab";
    if (table.root.isConnected) handleKey(table, event);
  });
  // A menu that has closed keeps the focus, and with it the keys.
  const leaveMenu = () => setTimeout(() => document.activeElement.matches("[role=combobox][aria-expanded=false]") && table.focus());
  for (const [type, closesMenu] of [
    ["keyup", (event) => ["Escape", "Enter"].includes(event.key)],
    ["click", (event) => event.target.closest?.("[role=option]")],
  ]) {
    window.addEventListener(type, (event) => closesMenu(event) && leaveMenu(), { capture: true, signal: listening.signal });
  }
  listen("pointerdown", () => (table.cameByTab = false));
  listen("resize", () => table.fit());
  listen("popstate", () => table.readAddress());
  return () => listening.abort();
}
