// The faces of the cards, drawn on a grid of 100 by 135. The felt adds the top corner's index.

const INKS = { red: "#c4162a", black: "#16181d", gold: "#e3aa2b", blue: "#2b569f", skin: "#fbe3c8" };

/** Each is about 20 wide, around the origin. */
const PIPS = {
  H: "M0 10C-3 5-10 1-10-4.5C-10-11-2-11.5 0-5.5C2-11.5 10-11 10-4.5C10 1 3 5 0 10Z",
  D: "M0-11Q3.5-5 8.5 0Q3.5 5 0 11Q-3.5 5-8.5 0Q-3.5-5 0-11Z",
  S: "M0-11C3-6 10-2.5 10 2.5C10 7.5 3.5 8.5 1 4Q1.2 8.5 4 11H-4Q-1.2 8.5-1 4C-3.5 8.5-10 7.5-10 2.5C-10-2.5-3-6 0-11Z",
  C: "M3-2A5 5 0 1 0-3-2A5 5 0 1 0-1 4Q-1.2 8.5-4 11H4Q1.2 8.5 1 4A5 5 0 1 0 3-2Z",
};

/** Where a rank's pips lie, from -1 to 1 across and down. Those below the middle are upside down. */
const PIP_PLACES = (() => {
  const middle = (...downs) => downs.map((down) => [0, down]);
  const sides = (...downs) => downs.flatMap((down) => [[-1, down], [1, down]]);
  const [six, eight] = [sides(-1, 0, 1), sides(-1, -1 / 3, 1 / 3, 1)];
  return {
    2: middle(-1, 1),
    3: middle(-1, 0, 1),
    4: sides(-1, 1),
    5: [...sides(-1, 1), ...middle(0)],
    6: six,
    7: [...six, ...middle(-0.5)],
    8: [...six, ...middle(-0.5, 0.5)],
    9: [...eight, ...middle(0)],
    T: [...eight, ...middle(-2 / 3, 2 / 3)],
  };
})();

const shape = (d, fill) => `<path d="${d}" fill="${fill}"/>`;

const pip = (card, x, y, size, turn = 0) =>
  `<path d="${PIPS[card[1]]}" fill="${INKS[isRed(card) ? "red" : "black"]}" stroke="none"
    transform="translate(${x} ${y}) rotate(${turn}) scale(${size})"/>`;

/** The upper half of a king, queen or jack, who stands on the card's middle line. */
function court(card) {
  const [robe, trim] = isRed(card) ? [INKS.red, INKS.blue] : [INKS.blue, INKS.red];
  const own = {
    K: {
      hair: shape("M-11-29C-15-22-15-16-11-14H11C15-16 15-22 11-29Z", "#d9d9de"),
      top:
        shape("M-7-20Q0-17 7-20Q6-10 0-8Q-6-10-7-20Z", "#d9d9de") +
        shape("M-10-28L-13-40L-6-34L0-41L6-34L13-40L10-28Z", INKS.gold),
      held: shape("M24-8V-34L26-39L28-34V-8Z", "#d9d9de") + shape("M21-13H31V-10H21Z", INKS.gold),
    },
    Q: {
      hair: shape("M-9-31C-16-25-14-16-17-9H17C14-16 16-25 9-31Z", INKS.gold),
      top: shape("M-9-29L-11-37Q-6-33-4-37L0-41L4-37Q6-33 11-37L9-29Q0-32-9-29Z", robe),
      held: shape("M26-7V-24", "none") + shape("M26-22C19-23 20-29 21-32L24-29L26-34L28-29L31-32C32-29 33-23 26-22Z", INKS.red),
    },
    J: {
      hair: shape("M-10-30C-13-24-13-19-10-16H10C13-19 13-24 10-30Z", "#9a6428"),
      top: shape("M3-35Q10-43 19-40Q15-34 7-33Z", INKS.gold) + shape("M-13-29Q-12-38 0-37Q12-37 13-29Z", trim),
      held: shape("M26-6V-30", "none") + shape("M26-39L30-31L26-27L22-31Z", "#d9d9de"),
    },
  }[card[0]];
  return [
    own.held,
    own.hair,
    shape("M-31 0C-30-10-18-13-7-15H7C18-13 30-10 31 0Z", robe),
    shape("M-13-13.5L-7 0H7L13-13.5L7-15H-7Z", INKS.gold),
    shape("M-6-15L0-4L6-15Z", trim),
    shape("M-8-30H8V-22C8-11-8-11-8-22Z", INKS.skin),
    own.top,
    shape("M-5-24.5H-2M2-24.5H5M-2-17.5Q0-16.3 2-17.5", "none"),
    pip(card, -26, -30, 0.62),
  ].join("");
}

/** As a CSS image. A small card has one large pip, which is easier to read than ten tiny ones. */
function faceOf(card, isSmall) {
  const rank = card[0];
  const ink = INKS[isRed(card) ? "red" : "black"];
  let art = `<g transform="rotate(180)"><text x="-45" y="-49" fill="${ink}" font-size="19"
    font-family="sans-serif" font-weight="bold">${rankText(card)}</text></g>`;
  if ("JQK".includes(rank)) {
    const halves = `${court(card)}<g transform="rotate(180)">${court(card)}</g>`;
    const figure = isSmall ? `<g transform="translate(0 60) scale(1.45 1.9)">${court(card)}</g>` : halves;
    const frame = isSmall ? "" : `<rect x="-38" y="-43" width="76" height="86" rx="3" fill="#fff6dc"/>`;
    art = `${isSmall ? "" : art}<g stroke="${INKS.black}" stroke-width="0.9" stroke-linejoin="round"
      transform="translate(0 ${isSmall ? 0 : 3})">${frame}${figure}</g>`;
  } else if (isSmall) art = pip(card, 0, 22, 3.1);
  else if (rank === "A") art += pip(card, 0, 3, 2.4);
  else art += PIP_PLACES[rank].map(([x, y]) => pip(card, 22 * x, 4 + 33 * y, 0.95, y > 0 ? 180 : 0)).join("");
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="-50 -67.5 100 135">${art}</svg>`;
  return `url("data:image/svg+xml,${encodeURIComponent(svg)}")`;
}
