// Dragging and tapping. They become wishes, which are looked up among the moves the engine offers.

const DRAG_PIXELS = 6;

/** The place to ring for a move. */
const aimOf = (choice) =>
  choice.cards.length === 0 ? "s" : choice.target === "f" ? `f${choice.move[1]}` : choice.target;

/** A wish has a `card` and a `target`, a card alone for a tap, or neither to turn the stock. */
function choiceFor(wish, choices) {
  return choices.find((choice) =>
    wish.card === undefined
      ? choice.cards.length === 0
      : choice.cards.includes(wish.card) &&
        (wish.target === undefined ? choice.tap : choice.target === wish.target),
  );
}

/** `choices()` gives the legal moves, or null when the table is only being watched. */
function attachHands(felt, choices, onWish) {
  felt.element.addEventListener("pointerdown", (down) => {
    const element = down.target.closest(".card, .slot");
    if (!choices() || !element || down.button !== 0) return;
    down.preventDefault();
    // By place, since the card last drawn may still be gliding over the stock.
    const stock = felt.slots.get("s").getBoundingClientRect();
    const [x, y] = [down.clientX - stock.x, down.clientY - stock.y];
    if (x >= 0 && x <= stock.width && y >= 0 && y <= stock.height) return onWish({});
    if (!element.dataset.pile || element.classList.contains("down")) return;

    const card = Number(element.dataset.number);
    const pile = felt.at.piles[element.dataset.pile];
    const options = choices().filter((choice) => choice.cards.includes(card));
    const lifted = options.length ? pile.slice(pile.indexOf(card)) : [];
    const held = lifted.map((number) => felt.cards[number]);
    const homes = lifted.map((n) => felt.placeOf(element.dataset.pile, pile.indexOf(n), pile.length));
    const grip = new AbortController();
    let dragged = false;

    const follow = (event) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      if (!dragged && Math.hypot(dx, dy) < DRAG_PIXELS) return;
      if (!dragged) felt.point(options.map(aimOf));
      dragged = true;
      held.forEach((each, index) => {
        each.classList.add("held");
        each.style.zIndex = 400 + index;
        moveTo(each, [homes[index][0] + dx, homes[index][1] + dy]);
      });
    };
    const release = (event) => {
      grip.abort();
      felt.point([]);
      for (const each of held) each.classList.remove("held");
      const [box, area] = [element.getBoundingClientRect(), felt.element.getBoundingClientRect()];
      const middle = [box.x + box.width / 2 - area.x, box.y + box.height / 2 - area.y];
      const target = event.type === "pointerup" ? felt.targetAt(...middle) : null;
      onWish(dragged || event.type !== "pointerup" ? { card, target } : { card });
    };
    const { signal } = grip;
    window.addEventListener("pointermove", follow, { signal });
    window.addEventListener("pointerup", release, { signal });
    window.addEventListener("pointercancel", release, { signal });
  });
}
