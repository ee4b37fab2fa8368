// One game's cards on the felt.

const MARGIN = 12;
const WIDEST_CARD = 76;
const NARROWEST_FAN = 15; // pixels of a waste card that show its rank and suit
const TIGHTEST_COLUMN = 14;
const GLIDE_MILLISECONDS = 240; // as in table.css
const ABOVE_THE_PILES = 200;

class Felt {
  constructor(game) {
    this.element = make("div", { class: "felt" });
    this.slots = new Map(Object.keys(game.piles).map((name) => [name, this.addSlot(name, game)]));
    this.cards = game.cards.map((card, number) => this.addCard(card, number));
    this.stockCount = make("div", { class: "count", title: "Cards in the stock" });
    this.element.append(this.stockCount);
    this.load(game);
  }

  /** Take a line that starts from the same deal. */
  load(game) {
    this.game = game;
    this.positions = positionsOf(game);
    const most = (height) => this.positions.reduce((top, at) => Math.max(top, height(at)), 1);
    this.columns = game.down.map((_, index) => `t${index + 1}`);
    this.tallest = most((at) => Math.max(...this.columns.map((name) => at.piles[name].length)));
    this.longestWaste = most((at) => at.piles.w.length);
  }

  addSlot(name, game) {
    const sign = name[0] === "f" ? SUITS[name[1]] : name === "s" && game.redeals ? "↻" : "";
    const slot = make("div", { class: "slot", "data-slot": name }, sign);
    if (name[0] === "t") slot.append(make("span", { class: "name" }, name));
    this.element.append(slot);
    return slot;
  }

  addCard(card, number) {
    const suit = SUITS[card[1]];
    const element = make(
      "div",
      { class: `card ${isRed(card) ? "red" : "black"}`, "data-card": card, "data-number": number },
      make("span", { class: "index" }, make("b", {}, rankText(card)), make("i", {}, suit)),
      make("span", { class: "pip" }, suit),
    );
    this.element.append(element);
    return element;
  }

  /** Size the cards so that the whole game fits, as far as they stay legible. */
  fit(height) {
    const width = this.element.clientWidth - 2 * MARGIN;
    const foundations = [...this.slots.keys()].filter((name) => name[0] === "f");
    const across = Math.max(this.columns.length, foundations.length + 1.5);
    const card = Math.floor(Math.min(clamp(height / 8, 44, WIDEST_CARD), width / across / 1.08));
    const tall = Math.round(1.3 * card);
    const pitch = Math.min(width / across, 1.45 * card);
    const perRow = Math.max(1, Math.floor((width - card) / NARROWEST_FAN) + 1);
    const wasteTop = MARGIN + tall + 8;
    const wasteRows = Math.ceil(this.longestWaste / perRow);
    const columnsTop = wasteTop + tall + (wasteRows - 1) * 34 + 22;
    const needed = columnsTop + tall + (this.tallest - 1) * TIGHTEST_COLUMN + MARGIN;
    const bottom = Math.max(needed, Math.min(height, needed + 8 * this.tallest + 2 * tall));
    this.size = { width, card, tall, perRow, wasteTop, bottom };

    const middle = (count) => MARGIN + (width - (count - 1) * pitch - card) / 2;
    const right = MARGIN + width - card;
    this.origins = { s: [MARGIN, MARGIN], w: [MARGIN, wasteTop] };
    foundations.reverse().forEach((name, n) => (this.origins[name] = [right - n * pitch, MARGIN]));
    this.columns.forEach((name, n) => {
      this.origins[name] = [middle(this.columns.length) + n * pitch, columnsTop];
    });
    this.element.style.height = `${bottom}px`;
    this.element.style.setProperty("--wide", `${card}px`);
    this.element.style.setProperty("--tall", `${tall}px`);
    for (const [name, slot] of this.slots) moveTo(slot, this.origins[name]);
    moveTo(this.stockCount, this.origins.s);
  }

  placeOf(name, index, length) {
    const [x, y] = this.origins[name];
    const { width, card, tall, perRow, bottom } = this.size;
    if (name === "w") {
      const fan = clamp((width - card) / Math.max(length - 1, 1), NARROWEST_FAN, 0.36 * card);
      return [x + (index % perRow) * fan, y + Math.floor(index / perRow) * 34];
    }
    if (name[0] !== "t") return [x, y];
    const room = (bottom - MARGIN - y - tall) / Math.max(length - 1, 1);
    return [x, y + index * clamp(room, TIGHTEST_COLUMN, Math.max(0.34 * card, 17))];
  }

  /** `hinted` has the numbers of the cards to ring. */
  show(ply, hinted = []) {
    const end = this.positions.length - 1;
    const isOneStep = Math.abs(ply - this.ply) === 1;
    this.ply = ply;
    const at = (this.at = this.positions[Math.min(ply, end)]);
    const wanted = ply >= end ? this.game.wanted ?? [] : [];
    for (const [name, pile] of Object.entries(at.piles)) {
      const down = name === "s" ? pile.length : at.down[this.columns.indexOf(name)] ?? 0;
      pile.forEach((number, index) => {
        const card = this.cards[number];
        const isWanted = name[0] !== "f" && wanted.includes(this.game.cards[number]);
        const states = {
          down: index < down && !(isWanted && name !== "s"),
          fanned: name === "w" && index < pile.length - 1,
          covered: name[0] !== "t" && name !== "w" && index < pile.length - 2,
          wanted: isWanted && name !== "s",
          "key-card": isWanted && name !== "s" && this.game.cards[number] === this.game.keyCard,
          moved: ply <= end && at.moved.includes(number),
          hinted: hinted.includes(number),
          fatal: at.moved.includes(number) && ply === this.game.fatal,
        };
        for (const [state, holds] of Object.entries(states)) card.classList.toggle(state, holds);
        card.style.zIndex = index + 1;
        if (isOneStep && card.dataset.pile !== name) {
          // It passes over the other cards, and the animation's end puts it back in its order.
          const zIndex = index + 1 + ABOVE_THE_PILES;
          card.animate({ zIndex: [zIndex, zIndex] }, GLIDE_MILLISECONDS);
        }
        Object.assign(card.dataset, { pile: name, index });
        moveTo(card, this.placeOf(name, index, pile.length));
      });
    }
    this.stockCount.textContent = at.piles.s.length || "";
  }

  /** The numbers of the cards that a move, such as `6D:t1-t4`, could be of. */
  cardsOf(move) {
    const { card, source } = partsOf(move);
    return Object.entries(this.at.piles)
      .filter(([name]) => card && sourceOf(name) === source)
      .flatMap(([name, pile]) => {
        const reach = name[0] === "t" ? pile : pile.slice(-1);
        return reach.findLast((number) => this.game.cards[number] === card) ?? [];
      });
  }

  /** Ring the places that stand for these targets: `t3`, `s`, or `fH` for the hearts' foundations. */
  point(targets) {
    for (const ring of this.element.querySelectorAll(".ring")) ring.remove();
    for (const [name, pile] of Object.entries(this.at.piles)) {
      if (!targets.includes(name[0] === "f" ? name.slice(0, 2) : name)) continue;
      const ring = make("div", { class: "ring", "data-ring": name });
      moveTo(ring, this.placeOf(name, Math.max(pile.length - 1, 0), pile.length));
      this.element.append(ring);
    }
  }

  /** The target, in the notation, that a card let go with its middle at this point is meant for. */
  targetAt(x, y) {
    if (y < this.size.wasteTop) return x > this.origins.s[0] + 1.5 * this.size.card ? "f" : null;
    if (y < this.origins.t1[1] - 20) return null;
    const distance = (name) => Math.abs(this.origins[name][0] + this.size.card / 2 - x);
    return this.columns.reduce((best, name) => (distance(name) < distance(best) ? name : best));
  }
}

function moveTo(element, [x, y]) {
  element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}
