// The scripts of this folder are joined into one module, in the order that __init__.py lists.

/** An element. Text is only ever added as text nodes, so users' names cannot become markup. */
function make(tag, attributes = {}, ...children) {
  const svg = ["svg", "polyline", "line", "path"].includes(tag);
  const element = svg
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

const SUITS = { C: "♣\uFE0E", D: "♦\uFE0E", H: "♥\uFE0E", S: "♠\uFE0E" };

const rankText = (card) => card[0].replace("T", "10");

const isRed = (card) => "DH".includes(card[1]);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** The piles at each ply. Those that a move leaves alone are shared with the ply before. */
function positionsOf(game) {
  const positions = [{ piles: game.piles, down: game.down, moved: [] }];
  for (const step of game.steps) {
    const piles = { ...positions.at(-1).piles };
    for (const [name, kept, added] of step.changes) {
      piles[name] = [...piles[name].slice(0, kept), ...added];
    }
    const moved = step.move === "redeal" ? [] : step.changes.flatMap((change) => change[2]);
    positions.push({ piles, down: step.down, moved });
  }
  return positions;
}

function cardsHome(position) {
  const piles = Object.entries(position.piles);
  return piles.reduce((sum, [name, pile]) => sum + (name[0] === "f" ? pile.length : 0), 0);
}
