// The whole table. Stepping stays in the browser; only `act` asks the server for anything.

const STEP_MILLISECONDS = 380;
const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10 };
const ICONS = {
  First: "M6 5h2v14H6zM19 5v14L9 12z",
  Back: "M17 5v14L7 12z",
  Play: "M12 2a10 10 0 100 20 10 10 0 000-20zM9.5 7.5L17 12l-7.5 4.5z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Forward: "M7 5v14l10-7z",
  Last: "M16 5h2v14h-2zM5 5v14l10-7z",
};

class Table {
  constructor(parent) {
    this.root = make("div", { class: "table" });
    this.felts = [];
    this.wishes = [];
    parent.append(this.root);
    new ResizeObserver(() => this.root.clientWidth !== this.width && this.fit()).observe(this.root);
  }

  update(data, send) {
    const fresh = data.view !== this.data?.view;
    const sameDeals = data.deals === this.data?.deals;
    const answered = data.answers !== this.data?.answers;
    Object.assign(this, { data, send });
    this.root.classList.toggle("dark", data.dark);
    if (!fresh && !answered) return;

    this.pause();
    if (sameDeals) this.felts.forEach((felt, side) => felt.load(data.games[side]));
    else this.felts = data.games.map((game) => this.newFelt(game));
    this.last = Math.max(...data.games.map((game) => game.steps.length));
    this.ply = clamp(data.ply, 0, this.last);
    this.build(sameDeals);
    this.fit();
    if (data.autoplay) this.play();
    this.waiting = false;
    this.grantWishes();
  }

  newFelt(game) {
    const felt = new Felt(game);
    attachHands(felt, () => this.data.choices, (wish) => this.wish(wish));
    return felt;
  }

  /** The felts stay in the page while the deal is the same, so that their cards glide. */
  build(sameDeals) {
    const { data } = this;
    if (!sameDeals) {
      this.captions = this.felts.map(() => make("div", { class: "caption" }));
      const sides = this.felts.map((felt, n) => make("div", {}, this.captions[n], felt.element));
      this.parts = ["bar", "news", "aside"].map((name) => make("div", { class: name }));
      const felts = make("div", { class: "felts" }, ...sides);
      this.root.replaceChildren(...this.parts, felts);
    }
    this.root.classList.toggle("pair", this.felts.length > 1);
    this.root.classList.toggle("playing", Boolean(data.choices));
    const goTo = (ply) => (data.choices ? this.undoTo(ply) : this.seek(ply));
    this.panel = new Panel(this.felts, this.last, goTo);
    const actions = data.actions.map(([name, label]) => this.action(name, label));
    const [bar, news, aside] = this.parts;
    bar.replaceChildren(...(data.choices ? [] : this.controls()), ...actions, this.linkToPly());
    news.replaceChildren(data.news ?? "");
    aside.replaceChildren(this.panel.element);
  }

  controls() {
    const button = (label, onclick) =>
      make("button", { class: "step", title: label, "aria-label": label, onclick }, icon(label));
    this.toggler = button("Play", () => this.toggle());
    const range = { type: "range", min: 0, max: this.last, "aria-label": "Ply" };
    this.slider = make("input", { ...range, oninput: (e) => this.seek(Number(e.target.value)) });
    return [
      button("First", () => this.seek(0)),
      button("Back", () => this.seek(this.ply - 1)),
      this.toggler,
      button("Forward", () => this.seek(this.ply + 1)),
      button("Last", () => this.seek(this.last)),
      this.slider,
    ];
  }

  action(name, label) {
    const onclick = (event) => {
      if (name === "undo") return this.wish({ undo: true });
      event.target.classList.add("busy");
      this.act({ do: name });
    };
    return make("button", { class: "action", onclick }, label);
  }

  linkToPly() {
    const onclick = (event) => {
      event.preventDefault();
      history.replaceState(history.state, "", this.link.href);
      navigator.clipboard?.writeText(this.link.href).then(
        () => (this.link.textContent = "Copied"),
        () => (this.link.textContent = "See the address bar"),
      );
    };
    return (this.link = make("a", { class: "action", onclick }));
  }

  fit() {
    this.width = this.root.clientWidth;
    if (!this.width || !this.felts.length) return;
    const top = this.felts[0].element.getBoundingClientRect().top;
    const height = window.innerHeight - clamp(top, 200, 300) - 12;
    for (const felt of this.felts) felt.fit(height);
    this.show();
  }

  show() {
    const { data, ply } = this;
    this.felts.forEach((felt, side) => {
      felt.show(ply, { hinted: data.hint?.cards });
      felt.point(data.hint ? [aimOf(data.hint)] : []);
      const { title, steps, story } = felt.game;
      const ended = ply >= steps.length && story;
      const place = `Ply ${Math.min(ply, steps.length)}${data.choices ? "" : ` of ${steps.length}`}`;
      const words = ` ${place}. ${ended ? story : felt.game.summary ?? ""}`;
      this.captions[side].replaceChildren(make("b", {}, title), words);
    });
    this.panel.show(ply);
    if (this.slider) this.slider.value = ply;
    const address = new URLSearchParams({ ...data.address, ...(data.choices ? {} : { ply }) });
    this.link.href = `${location.pathname}?${address}`;
    this.link.textContent = data.choices ? "Link to this position" : "Link to this ply";
    this.root.dataset.ply = ply;
  }

  seek(ply) {
    this.pause();
    this.ply = clamp(ply, 0, this.last);
    this.show();
  }

  toggle() {
    if (this.timer) return this.pause();
    if (this.ply === this.last) this.seek(0);
    this.play();
  }

  play() {
    this.timer = setInterval(() => {
      if (this.ply >= this.last || !this.root.isConnected) return this.pause();
      this.ply += 1;
      this.show();
    }, STEP_MILLISECONDS);
    this.label("Pause");
  }

  pause() {
    this.timer = clearInterval(this.timer);
    this.label("Play");
  }

  label(name) {
    this.toggler?.replaceChildren(icon(name));
    for (const key of ["title", "aria-label"]) this.toggler?.setAttribute(key, name);
  }

  onKey(event) {
    const typing = event.composedPath()[0].matches?.("textarea, input:not([type=range])");
    if (typing || event.altKey || !this.root.isConnected) return;
    const command = event.ctrlKey || event.metaKey;
    if (this.data.choices) {
      if (command ? event.key !== "z" : event.key !== "ArrowLeft") return;
      this.wish({ undo: true });
    } else if (command) return;
    else if (event.key in KEY_STEPS) this.seek(this.ply + KEY_STEPS[event.key]);
    else if (event.key === "Home" || event.key === "End") this.seek(event.key === "End" ? this.last : 0);
    else if (event.key === " " && event.target === document.body) this.toggle();
    else return;
    event.preventDefault();
  }

  /** Wishes made while the server is answering wait their turn, so quick taps are not lost. */
  wish(wish) {
    this.wishes.push(wish);
    this.grantWishes();
  }

  grantWishes() {
    while (!this.waiting && this.wishes.length) {
      const wish = this.wishes.shift();
      const choice = wish.undo ? null : choiceFor(wish, this.data.choices ?? []);
      if (choice) this.act({ do: "move", move: choice.move });
      else if (wish.undo) this.undoTo(this.ply - 1);
      else this.show();
    }
  }

  undoTo(ply) {
    if (ply >= 0 && ply < this.ply && !this.waiting) this.act({ do: "undo", to: ply });
  }

  act(request) {
    this.pause();
    this.waiting = true;
    this.send("act", { ...request, ply: this.ply });
  }
}

const icon = (name) =>
  make("svg", { viewBox: "0 0 24 24" }, make("path", { d: ICONS[name], "fill-rule": "evenodd" }));

export default function ({ data, parentElement, setTriggerValue }) {
  const table = (parentElement.cardTable ??= new Table(parentElement));
  table.update(data, setTriggerValue);
  table.listening?.abort();
  const listening = (table.listening = new AbortController());
  document.addEventListener("keydown", (event) => table.onKey(event), { signal: listening.signal });
  window.addEventListener("resize", () => table.fit(), { signal: listening.signal });
  return () => listening.abort();
}
