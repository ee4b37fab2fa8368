// Scrolls the selected row of a chart or table clear of the list of games, which covers the
// bottom of the window.

const MARGIN = 12;
const TRIES = 40;
const TRY_MILLISECONDS = 100;

function selectedElement() {
  const marks = [...document.querySelectorAll(".role-mark > *")];
  const tables = [...document.querySelectorAll("[class*=st-key-table-] *")];
  return (
    marks.findLast((mark) => mark.__data__?.datum?.selected) ??
    tables.map((host) => host.shadowRoot?.querySelector("[aria-selected=true]")).find(Boolean)
  );
}

function reveal(element) {
  element.scrollIntoView({ block: "nearest" });
  const list = document.querySelector("[data-testid=stBottom]").getBoundingClientRect();
  const overlap = element.getBoundingClientRect().bottom + MARGIN - list.top;
  if (overlap > 0) document.querySelector("[data-testid=stMain]").scrollBy(0, overlap);
}

export default function ({ data, parentElement }) {
  if (parentElement.revealed === data.pick) return;
  parentElement.revealed = data.pick;
  let tries = 0;
  const timer = setInterval(() => {
    const idle = document.querySelector("[data-test-script-state=notRunning]");
    const element = idle && selectedElement();
    if (element || ++tries === TRIES) clearInterval(timer);
    if (element) reveal(element);
  }, TRY_MILLISECONDS);
  // Once the user has moved on, scrolling would only get in the way.
  for (const type of ["pointerdown", "wheel", "keydown"]) {
    window.addEventListener(type, () => clearInterval(timer), { once: true, capture: true });
  }
}
