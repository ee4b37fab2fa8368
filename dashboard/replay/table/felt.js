// One game's cards on the felt.

const MARGIN = 8;
const WIDEST_CARD = 76;
const SMALL_CARD = 48; // a narrower one has a simpler face
const NARROWEST_FAN = 15; // pixels of a waste card that show its rank and suit
const FAN_ROW = 34; // from one row of a long waste to the next
const TIGHTEST_COLUMN = 14;
const FACE_DOWN_SHARE = 0.4;
const NAME_HEIGHT = 14; // above a column
const GLIDE_MILLISECONDS = 240; // as in table.css
const ABOVE_THE_PILES = 200;

/** A pile shows its name if moves need that to tell it from its like. */
const showsName = ({ name, in_moves, takes_cards }) => takes_cards && name === in_moves;

/** The game's `places` say which piles there are, and how each lies. */
class Felt {
  constructor(game) {
    this.element = make("div", { class: "felt" });
    this.places = new Map(game.places.map((place) => [place.name, place]));
    this.rows = [];
    for (const place of game.places) (this.rows[place.row] ??= []).push(place);
    this.slots = new Map(game.places.map((place) => [place.name, this.addSlot(place)]));
    this.cards = game.cards.map((card, number) => this.addCard(card, number));
    this.stock = game.places.find((place) => place.lies === "face-down");
    this.stockCount = make("div", { class: "count" });
    this.victory = make("div", { class: "victory", role: "status" });
    this.element.append(this.stockCount, this.victory);
    /** The felts that stand side by side, and so are laid out alike. */
    this.peers = [this];
    this.load(game);
  }

  /** Take a line that starts from the same deal. */
  load(game) {
    this.game = game;
    this.positions = positionsOf(game);
  }

  /** The most cards that any pile of a row ever has, if it lies in this way. Backs count for less. */
  longest(row, lies) {
    const length = (at, name) => at.piles[name].length - (1 - FACE_DOWN_SHARE) * (at.down[name] ?? 0);
    const lengths = this.peers.map(({ rows, positions }) => {
      const names = (rows[row[0].row] ?? []).filter((place) => place.lies === lies).map((place) => place.name);
      return positions.reduce((most, at) => Math.max(most, ...names.map((name) => length(at, name))), 1);
    });
    return Math.max(...lengths);
  }

  addSlot(place) {
    const { name, sign } = place;
    const slot = make("div", { class: "slot", "data-slot": name }, sign && `${sign}\uFE0E`);
    if (showsName(place)) slot.append(make("span", { class: "name" }, name));
    this.element.append(slot);
    return slot;
  }

  addCard(card, number) {
    const suit = SUITS[card[1]];
    const element = make(
      "div",
      { class: `card ${isRed(card) ? "red" : "black"}`, "data-card": card, "data-number": number },
      make("span", { class: "index" }, make("b", {}, rankText(card)), make("i", {}, suit)),
    );
    this.element.append(element);
    return element;
  }

  /** Size the cards so that the whole game fits, as far as they stay legible. */
  fit(height) {
    const width = this.element.clientWidth - 2 * MARGIN;
    const sides = (row) => new Set(row.map((place) => place.side)).size;
    const across = Math.max(...this.peers.flatMap((felt) => felt.rows).map((row) => row.length + (sides(row) - 1) / 2));
    const card = Math.floor(Math.min(clamp(height / 8, 44, WIDEST_CARD), width / across / 1.08));
    const tall = Math.round(1.35 * card);
    const pitch = Math.min(width / across, 1.45 * card);
    const hasColumns = (row) => row.some((place) => place.lies === "down");
    const besideFan = Math.max(...this.rows.map((row) => (row.some((p) => p.lies === "across") ? row.length - 1 : 0)));
    const fanWidth = width - (besideFan && besideFan + 0.4) * pitch;
    const perRow = Math.max(1, Math.floor((fanWidth - card) / NARROWEST_FAN) + 1);
    const needs = this.rows.map((row) => {
      const fanRows = Math.ceil(this.longest(row, "across") / perRow);
      return tall + Math.max((fanRows - 1) * FAN_ROW, (this.longest(row, "down") - 1) * TIGHTEST_COLUMN);
    });
    const banks = this.rows.filter(hasColumns).length;
    const named = this.rows.filter((row) => row.some(showsName)).length;
    const used = needs.reduce((sum, need) => sum + need + 8, 2 * MARGIN - 8 + named * NAME_HEIGHT);
    this.origins = {};
    this.rowEnds = [];
    let top = MARGIN;
    this.rows.forEach((row, number) => {
      if (row.some(showsName)) top += NAME_HEIGHT;
      for (const side of ["left", "middle", "right"]) {
        const group = row.filter((place) => place.side === side);
        const spare = width - (group.length - 1) * pitch - card;
        const nextToRight = spare - (row.filter((place) => place.side === "right").length + 0.5) * pitch;
        const middle = group.length < row.length ? nextToRight : spare / 2;
        const left = MARGIN + { left: 0, middle, right: spare }[side];
        group.forEach(({ name }, n) => (this.origins[name] = [left + n * pitch, top]));
      }
      const extra = clamp((height - used) / banks, 0, 8 * this.longest(row, "down") + 2 * tall);
      this.rowEnds.push(top + needs[number] + extra * hasColumns(row));
      top = this.rowEnds.at(-1) + 8;
    });
    if (card < SMALL_CARD !== this.isSmall) {
      this.isSmall = card < SMALL_CARD;
      for (const each of this.cards) each.style.setProperty("--face", faceOf(each.dataset.card, this.isSmall));
    }
    this.size = { fanWidth, card, tall, perRow };
    this.element.style.height = `${this.rowEnds.at(-1) + MARGIN}px`;
    this.element.style.setProperty("--wide", `${card}px`);
    this.element.style.setProperty("--tall", `${tall}px`);
    for (const [name, slot] of this.slots) moveTo(slot, this.origins[name]);
    if (this.stock) moveTo(this.stockCount, this.origins[this.stock.name]);
  }

  /** In a column, a face-down card takes less room than one that must be read. */
  placeOf(name, index, length) {
    const [x, y] = this.origins[name];
    const { lies, row } = this.places.get(name);
    const { fanWidth, card, tall, perRow } = this.size;
    if (lies === "across") {
      const fan = clamp((fanWidth - card) / Math.max(length - 1, 1), NARROWEST_FAN, 0.36 * card);
      return [x + (index % perRow) * fan, y + Math.floor(index / perRow) * FAN_ROW];
    }
    if (lies !== "down") return [x, y];
    const steps = (cards) => cards - (1 - FACE_DOWN_SHARE) * Math.min(cards, this.at.down[name] ?? 0);
    const room = (this.rowEnds[row] - y - tall) / Math.max(steps(length - 1), 1);
    return [x, y + steps(index) * clamp(room, TIGHTEST_COLUMN, Math.max(0.34 * card, 17))];
  }

  /** Mark the cards in sight that the other felt does not have in the same pile. */
  markDifferences(other) {
    const placed = (felt, name, number) => `${felt.inMoves(name)} ${felt.game.cards[number]}`;
    const theirs = Object.entries(other.at.piles).flatMap(([name, pile]) => pile.map((n) => placed(other, name, n)));
    for (const [name, pile] of Object.entries(this.at.piles)) {
      for (const number of pile) {
        const match = theirs.indexOf(placed(this, name, number));
        if (match >= 0) theirs.splice(match, 1);
        this.cards[number].classList.toggle("differs", match < 0);
      }
    }
  }

  /** `hinted` has the numbers of the cards to ring. */
  show(ply, hinted = []) {
    const end = this.positions.length - 1;
    const isOneStep = Math.abs(ply - this.ply) === 1;
    this.ply = ply;
    const at = (this.at = this.positions[Math.min(ply, end)]);
    const wanted = ply >= end ? this.game.wanted ?? [] : [];
    for (const [name, { lies }] of this.places) {
      const pile = at.piles[name];
      const isSpread = lies === "across" || lies === "down";
      pile.forEach((number, index) => {
        const card = this.cards[number];
        const isWanted = isSpread && wanted.includes(this.game.cards[number]);
        const states = {
          down: index < (at.down[name] ?? 0),
          fanned: lies === "across" && index < pile.length - 1,
          covered: !isSpread && index < pile.length - 2,
          wanted: isWanted,
          "key-card": isWanted && this.game.cards[number] === this.game.keyCard,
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
    this.showVictory(ply >= end && this.game.victory);
    const stock = this.stock?.name;
    const count = at.counts[stock] && `${this.stock.sign}${at.counts[stock]}`;
    this.stockCount.textContent = count || at.piles[stock]?.length || "";
    this.slots.get(stock)?.classList.toggle("counted", Boolean(at.counts[stock]));
  }

  /** The words stand under a fan of court cards. With none, nothing shows. */
  showVictory(words) {
    if (this.victory.textContent === (words || "")) return;
    const courts = [...new Set(this.game.cards)].filter((card) => "QK".includes(card[0])).sort().slice(0, 7);
    const fan = courts.map((card, n) => {
      const element = make("i");
      element.style.setProperty("--face", faceOf(card, false));
      element.style.setProperty("--turn", `${13 * (n - (courts.length - 1) / 2)}deg`);
      return element;
    });
    this.victory.replaceChildren(...(words ? [make("div", {}, ...fan), make("b", {}, words)] : []));
  }

  /** What the notation calls a pile. The table tells the foundations apart, and it does not. */
  inMoves(name) {
    return this.places.get(name).in_moves;
  }

  /** The numbers of the cards that a move, such as `6D:t1-t4`, could be of. */
  cardsOf(move) {
    const { card, source } = partsOf(move);
    return this.game.places
      .filter((place) => card && place.in_moves === source)
      .flatMap(({ name, lies }) => {
        const reach = this.at.piles[name].slice(lies === "down" ? 0 : -1);
        return reach.findLast((number) => this.game.cards[number] === card) ?? [];
      });
  }

  /** Ring the places that these moves lead to. A place with a suit's sign takes only that suit. */
  point(moves) {
    for (const ring of this.element.querySelectorAll(".ring")) ring.remove();
    const parts = moves.map(partsOf);
    for (const { name, in_moves, sign } of this.game.places) {
      const takes = (card) => !card || !sign || SUITS[card[1]].startsWith(sign);
      if (!parts.some(({ card, target }) => target === in_moves && takes(card))) continue;
      const ring = make("div", { class: "ring", "data-ring": name });
      const { length } = this.at.piles[name];
      moveTo(ring, this.placeOf(name, Math.max(length - 1, 0), length));
      this.element.append(ring);
    }
  }

  /** The target, in the notation, that a card let go with its middle at this point is meant for. */
  targetAt(x, y) {
    const row = this.rows.find((_, n) => y < this.rowEnds[n] + 4) ?? this.rows.at(-1);
    const distance = ({ name }) => Math.abs(this.origins[name][0] + this.size.card / 2 - x);
    const nearest = row.reduce((best, place) => (distance(place) < distance(best) ? place : best));
    return nearest.takes_cards ? nearest.in_moves : null;
  }
}

function moveTo(element, [x, y]) {
  element.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px)`;
}
