// Beside the felt: the progress chart and the list of moves, which mark the same moves.

/** For each title that some piles have, such as Home, a function that counts their cards. */
function seriesOf(places, positions) {
  const holdsCards = ({ name }) => positions.some((at) => at.piles[name]?.length);
  const titles = new Set(places.filter((place) => place.takes_cards || holdsCards(place)).map((place) => place.title));
  titles.delete("");
  return [...titles].map((title) => {
    const names = places.filter((place) => place.title === title).map((place) => place.name);
    return [title.toLowerCase(), (at) => names.reduce((sum, name) => sum + (at.piles[name]?.length ?? 0), 0)];
  });
}

class Panel {
  constructor(felts, last, parting, seek) {
    const { fatal, bracket, chances, mistakes = [], places } = felts[0].game;
    this.felts = felts;
    /** Each is a name, and a function that gives its value at a position and ply. */
    this.series = chances
      ? [["chance", (at, ply) => Math.round(100 * chances[ply])]]
      : seriesOf(places, felts.flatMap((felt) => felt.positions));
    [this.top, this.unit] = chances ? [100, "%"] : [0, ""];
    this.costs = new Map(mistakes);
    this.last = Math.max(last, 1);
    /** Each is a class name, with the first and last move that have it. */
    this.marks = [
      ["bracket", ...(bracket ?? [])],
      ["fatal", fatal, fatal],
      ...mistakes.map(([move]) => ["mistake", move, move]),
      ["parting", parting, parting],
    ].filter(([, first]) => first);
    this.cursor = make("line", { class: "cursor", y1: 0, y2: 100 });
    this.counts = this.series.map(([name]) => make("span", { class: `key ${name}` }));
    this.rows = Array.from({ length: last + 1 }, (_, ply) => this.row(ply, seek));
    this.list = make("div", { class: "moves" }, ...this.rows);
    const keys = make("div", { class: "keys" }, ...this.counts);
    const names = felts.length > 1 ? felts.map(({ game }) => make("b", { title: game.name }, game.name)) : [];
    this.element = make("div", { class: "panel" }, keys, this.chart(seek), make("div", { class: "names" }, ...names), this.list);
  }

  chart(seek) {
    const marks = this.marks.map(([name, first, last]) => {
      const [left, right] = [this.across(first - 1), this.across(last)];
      return first === last
        ? make("line", { class: name, x1: right, x2: right, y1: 0, y2: 100 })
        : make("rect", { class: name, x: left, width: right - left, y: 0, height: 100 });
    });
    const lines = this.felts.flatMap((felt, side) =>
      this.series.map(([name, count]) => {
        const height = (at, ply) => 98 - (96 * count(at, ply)) / (this.top || felt.cards.length);
        const points = felt.positions.map((at, ply) => `${this.across(ply)},${height(at, ply)}`);
        return make("polyline", { class: `${name} side${side}`, points: points.join(" ") });
      }),
    );
    const scrub = (event) => {
      const box = svg.getBoundingClientRect();
      if (event.buttons) seek(Math.round(((event.clientX - box.x) / box.width) * this.last));
    };
    const shape = { viewBox: "0 0 100 100", preserveAspectRatio: "none", class: "progress" };
    const events = { onpointerdown: scrub, onpointermove: scrub, "aria-label": `${this.top ? "Chance" : "Cards"} by move` };
    const svg = make("svg", { ...shape, ...events }, ...marks, ...lines, this.cursor);
    return svg;
  }

  across(ply) {
    return ((100 * ply) / this.last).toFixed(2);
  }

  row(ply, seek) {
    const cells = this.felts.map(({ game }) =>
      ply === 0 ? make("span", {}, "the deal") : moveCell(game.steps[ply - 1]),
    );
    const classes = this.marks.filter(([, first, last]) => first <= ply && ply <= last).map(([name]) => name);
    if (ply > (this.felts[0].game.own ?? Infinity)) classes.push("own");
    const onclick = () => {
      this.clicked = ply;
      seek(ply);
    };
    const attributes = { class: classes.join(" "), onclick, tabindex: -1 };
    if (this.costs.has(ply)) cells.push(make("em", {}, `−${this.costs.get(ply)}`));
    return make("button", attributes, make("small", {}, `${ply}`), ...cells);
  }

  show(ply) {
    this.list.querySelector(".current")?.classList.remove("current");
    const row = this.rows[ply];
    row.classList.add("current");
    // A row that was clicked stays under the pointer, so that a second click is on it too.
    if (ply !== this.clicked) {
      this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
      this.clicked = null;
    }
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, this.across(ply));
    this.series.forEach(([name, count], index) => {
      this.counts[index].textContent = `${name} ${this.felts.map((f) => count(f.at, ply)).join(" | ")}${this.unit}`;
    });
  }
}

function moveCell(step) {
  if (!step) return make("span");
  const { card, way, move } = step;
  const face = card ? make("b", { class: isRed(card) ? "red" : "" }, rankText(card) + SUITS[card[1]]) : "";
  return move === way ? make("span", {}, make("span", { class: "turn" }, `${way} `), face) : make("span", {}, face, ` ${way}`);
}
