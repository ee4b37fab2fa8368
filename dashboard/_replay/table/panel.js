// Beside the felt: the progress chart and the list of moves.

const SERIES = [
  ["home", cardsHome],
  ["waste", (at) => at.piles.w.length],
  ["stock", (at) => at.piles.s.length],
];

class Panel {
  constructor(felts, last, goTo) {
    this.felts = felts;
    this.last = Math.max(last, 1);
    this.cursor = make("line", { class: "cursor", y1: 0, y2: 100 });
    this.counts = SERIES.map(([name]) => make("span", { class: `key ${name}` }));
    this.rows = Array.from({ length: last + 1 }, (_, ply) => this.row(ply, goTo));
    this.list = make("div", { class: "moves" }, ...this.rows);
    const keys = make("div", { class: "keys" }, ...this.counts);
    this.element = make("div", { class: "panel" }, keys, this.chart(goTo), this.list);
  }

  chart(goTo) {
    const lines = this.felts.flatMap((felt, side) =>
      SERIES.map(([name, count]) => {
        const height = (at) => 98 - (96 * count(at)) / felt.cards.length;
        const points = felt.positions.map((at, ply) => `${this.across(ply)},${height(at)}`);
        return make("polyline", { class: `${name} side${side}`, points: points.join(" ") });
      }),
    );
    const fatal = this.felts[0].game.fatal;
    if (fatal) {
      const x = this.across(fatal);
      lines.push(make("line", { class: "fatal", x1: x, x2: x, y1: 0, y2: 100 }));
    }
    const scrub = (event) => {
      const box = svg.getBoundingClientRect();
      if (event.buttons) goTo(Math.round(((event.clientX - box.x) / box.width) * this.last));
    };
    const shape = { viewBox: "0 0 100 100", preserveAspectRatio: "none", class: "progress" };
    const events = { onpointerdown: scrub, onpointermove: scrub, "aria-label": "Cards by ply" };
    const svg = make("svg", { ...shape, ...events }, ...lines, this.cursor);
    return svg;
  }

  across(ply) {
    return ((100 * ply) / this.last).toFixed(2);
  }

  row(ply, goTo) {
    const cells = this.felts.map(({ game }) =>
      ply === 0 ? make("span", {}, "the deal") : moveText(game.steps[ply - 1]?.move),
    );
    const first = this.felts[0].game;
    const classes = [ply === first.fatal && "fatal", ply > (first.own ?? Infinity) && "own"];
    const attributes = { class: classes.filter(Boolean).join(" "), onclick: () => goTo(ply) };
    return make("button", { ...attributes, tabindex: -1 }, make("small", {}, `${ply}`), ...cells);
  }

  show(ply) {
    this.list.querySelector(".current")?.classList.remove("current");
    const row = this.rows[ply];
    row.classList.add("current");
    this.list.scrollTop = row.offsetTop - this.list.clientHeight / 2;
    for (const end of ["x1", "x2"]) this.cursor.setAttribute(end, this.across(ply));
    SERIES.forEach(([name, count], index) => {
      this.counts[index].textContent = `${name} ${this.felts.map((f) => count(f.at)).join(" | ")}`;
    });
  }
}

function moveText(move = "") {
  const [card, way] = move.split(":");
  if (!way) return make("span", { class: "turn" }, move);
  const face = make("b", { class: isRed(card) ? "red" : "" }, rankText(card) + SUITS[card[1]]);
  return make("span", {}, face, ` ${way.replace("-", "→")}`);
}
