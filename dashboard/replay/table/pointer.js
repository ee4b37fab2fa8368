// Dragging and tapping, by mouse or by touch. The server decides what move each one is.

const DRAG_PIXELS = 6;
const DOUBLE_TAP = { milliseconds: 450, pixels: 12 };

/**
 * `legalMoves()` gives those of the position on show, or nothing when it is only being watched.
 * `onGesture` gets the `number` of a card and, for a drag, its `target`; or neither, for the stock.
 */
function attachPointer(felt, legalMoves, onGesture) {
  let lastTap = { timeStamp: -Infinity };
  felt.element.addEventListener("pointerdown", (down) => {
    const element = down.target.closest(".card, .slot");
    if (!legalMoves() || !element || down.button !== 0 || !down.isPrimary) return;
    down.preventDefault();
    // By place, since the card last drawn may still be gliding over the stock.
    const stock = felt.slots.get(felt.stock?.name)?.getBoundingClientRect();
    const { clientX: x, clientY: y } = down;
    if (stock && x >= stock.left && x <= stock.right && y >= stock.top && y <= stock.bottom) return onGesture({});
    if (!element.dataset.pile) return;

    const number = Number(element.dataset.number);
    const name = element.dataset.pile;
    const pile = felt.at.piles[name];
    const moves = legalMoves().filter((move) => felt.cardsOf(move).includes(number));
    const lifted = moves.length || number === pile.at(-1) ? pile.slice(pile.indexOf(number)) : [];
    const held = lifted.map((each) => felt.cards[each]);
    const places = lifted.map((each) => felt.placeOf(name, pile.indexOf(each), pile.length));
    const listening = new AbortController();
    const feltTop = felt.element.getBoundingClientRect().top;
    let dragged = false;

    const follow = (event) => {
      const scrolled = feltTop - felt.element.getBoundingClientRect().top;
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY + scrolled];
      if (!held.length || (!dragged && Math.hypot(dx, dy) < DRAG_PIXELS)) return;
      if (!dragged) felt.point(moves);
      dragged = true;
      held.forEach((each, index) => {
        each.classList.add("held");
        each.style.zIndex = 2 * ABOVE_THE_PILES + index;
        moveTo(each, [places[index][0] + dx, places[index][1] + dy]);
      });
    };
    const release = (event) => {
      listening.abort();
      felt.point([]);
      const [box, area] = [element.getBoundingClientRect(), felt.element.getBoundingClientRect()];
      const target = felt.targetAt(box.x + box.width / 2 - area.x, box.y + box.height / 2 - area.y);
      for (const each of held) each.classList.remove("held");
      // A double-click is one move. Its second click would hit the card again, or the one under it.
      const isRepeat =
        down.timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds &&
        Math.hypot(down.clientX - lastTap.clientX, down.clientY - lastTap.clientY) < DOUBLE_TAP.pixels;
      lastTap = dragged || isRepeat ? { timeStamp: -Infinity } : down;
      const putBack = event.type !== "pointerup" || (dragged ? [null, felt.inMoves(name)].includes(target) : isRepeat);
      if (putBack) felt.show(felt.ply);
      else onGesture(dragged ? { number, target } : { number });
    };
    const { signal } = listening;
    window.addEventListener("pointermove", follow, { signal });
    window.addEventListener("pointerup", release, { signal });
    window.addEventListener("pointercancel", release, { signal });
  });
}
