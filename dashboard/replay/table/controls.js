// The bar of buttons above the felt, and the keys that do the same.

const KEY_STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -10, ArrowDown: 10, Home: -Infinity, End: Infinity };
const ICONS = {
  First: "M6 5h2v14H6zM19 5v14L9 12z",
  Back: "M17 5v14L7 12z",
  Play: "M12 2a10 10 0 100 20 10 10 0 000-20zM9.5 7.5L17 12l-7.5 4.5z",
  Pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  Forward: "M7 5v14l10-7z",
  Last: "M16 5h2v14h-2zM5 5v14l10-7z",
};

const icon = (name) =>
  make("svg", { viewBox: "0 0 24 24" }, make("path", { d: ICONS[name], "fill-rule": "evenodd" }));

class Controls {
  constructor(table) {
    const { data, last } = table;
    const step = (by) => () => table.step(by);
    const stepButton = (label, onclick) =>
      make("button", { class: "step", title: label, "aria-label": label, onclick }, icon(label));
    const button = (label, onclick) => make("button", { class: "action", onclick }, label);
    const actionButton = ([name, label]) =>
      button(label, (event) => {
        event.target.classList.add("busy");
        table.request(() => ({ do: name }));
      });

    this.toggler = stepButton("Play", () => table.toggle());
    this.undo = button("Undo", step(-1));
    this.redo = button("Redo", step(1));
    const range = { type: "range", min: 0, max: last, "aria-label": "Move" };
    this.slider = make("input", { ...range, oninput: (event) => table.seek(Number(event.target.value)) });
    const stepping = data.legal
      ? [this.undo, this.redo]
      : [
          stepButton("First", step(-Infinity)),
          stepButton("Back", step(-1)),
          this.toggler,
          stepButton("Forward", step(1)),
          stepButton("Last", step(Infinity)),
          this.slider,
        ];
    this.copy = button("", () => {
      table.writeAddress();
      navigator.clipboard?.writeText(location.href).then(
        () => (this.copy.textContent = "Copied"),
        () => (this.copy.textContent = "See the address bar"),
      );
    });
    this.elements = [...stepping, ...data.actions.map(actionButton), this.copy];
  }

  show(ply, last, isPlaying) {
    const name = isPlaying ? "Pause" : "Play";
    if (this.toggler.title !== name) this.toggler.replaceChildren(icon(name));
    for (const key of ["title", "aria-label"]) this.toggler.setAttribute(key, name);
    this.slider.value = ply;
    this.undo.disabled = ply === 0;
    this.redo.disabled = ply === last;
    this.copy.textContent = "Copy link";
  }
}

/** The keys work wherever the focus is, except that a text box or a button keeps those it needs. */
function handleKey(table, event) {
  const focused = event.composedPath()[0];
  if (focused.matches?.("textarea, input:not([type=range])")) {
    const isMenu = focused.matches("[role=combobox]");
    if (event.key === "Enter" && !isMenu) setTimeout(() => table.focus());
    return;
  }
  const isCommand = event.ctrlKey || event.metaKey;
  const key = event.key.toLowerCase();
  if (event.altKey) return;
  if (isCommand && table.data.legal && "zy".includes(key)) table.step(key === "y" || event.shiftKey ? 1 : -1);
  else if (isCommand) return;
  else if (event.key in KEY_STEPS) table.step(KEY_STEPS[event.key]);
  else if (event.key === " " && !table.data.legal && !focused.matches?.("button, a")) table.toggle();
  else return;
  event.preventDefault();
}
