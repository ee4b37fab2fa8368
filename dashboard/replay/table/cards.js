// Cards and positions. This folder's scripts are joined in the order that card_table.py lists.

const SUITS = { C: "♣\uFE0E", D: "♦\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };

const rankText = (card) => card[0].replace("T", "10");

const isRed = (card) => "DH".includes(card[1]);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The piles at each ply. Those that a move leaves alone are shared with the ply before. */
function positionsOf(game) {
  const positions = [{ piles: game.piles, down: game.down, counts: game.counts, moved: [] }];
  for (const step of game.steps) {
    const piles = { ...positions.at(-1).piles };
    for (const [name, kept, added] of step.changes) {
      piles[name] = [...piles[name].slice(0, kept), ...added];
    }
    const moved = step.move === "redeal" ? [] : step.changes.flatMap((change) => change[2]);
    positions.push({ piles, down: step.down, counts: step.counts, moved });
  }
  return positions;
}

/** The `card`, `source` and `target` of a move. A turn of the stock has only the target `s`. */
function partsOf(move) {
  const [card, source, target] = move.split(/[:-]/);
  return source ? { card, source, target } : { target: "s" };
}
