// Scrolls the selected row of a chart or table clear of the list of games, which covers the
// bottom of the window.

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

export default function ({ data, parentElement }) {
  if (parentElement.revealed === data.pick) return;
  parentElement.revealed = data.pick;
  let tries = 0;
  const timer = setInterval(() => {
    const idle = document.querySelector("[data-test-script-state=notRunning]");
    const element = idle && selectedElement();
    if (element || ++tries === TRIES) clearInterval(timer);
    element?.scrollIntoView({ block: "nearest" });
  }, TRY_MILLISECONDS);
}
