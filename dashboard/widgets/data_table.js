// A table that sorts by its figures. Its selected row is always the one that the server names.

const ROWS_AT_A_TIME = 200;

class DataTable {
  constructor(parent) {
    this.root = make("div", { class: "data-table" });
    parent.append(this.root);
  }

  update(data, send) {
    if (String(data.headings) !== String(this.data?.headings)) {
      Object.assign(this, { sortedBy: null, descending: false, limit: ROWS_AT_A_TIME });
    }
    const unchanged = JSON.stringify(data) === JSON.stringify(this.data);
    Object.assign(this, { data, send });
    if (!unchanged) this.draw();
  }

  draw() {
    const focused = this.root.getRootNode().activeElement?.dataset.focus;
    const rows = this.sorted();
    const head = make("tr", {}, ...this.data.headings.map((text, n) => this.heading(text, n)));
    const body = rows.slice(0, this.limit).map((row) => this.row(row));
    const more = () => {
      this.limit += ROWS_AT_A_TIME;
      this.draw();
    };
    this.root.replaceChildren(
      make("table", {}, make("thead", {}, head), make("tbody", {}, ...body)),
      rows.length > this.limit ? make("button", { class: "more", onclick: more }, "Show more rows") : "",
    );
    const again = [...this.root.querySelectorAll("[data-focus]")];
    again.find((element) => element.dataset.focus === focused)?.focus({ preventScroll: true });
  }

  /** Empty cells go last, whichever way the rest are sorted. */
  sorted() {
    const { sortedBy, descending, data } = this;
    if (sortedBy === null) return data.rows;
    const rank = (row) => row.ranks[sortedBy] ?? (descending ? -Infinity : Infinity);
    return data.rows.toSorted((a, b) => (descending ? rank(b) - rank(a) : rank(a) - rank(b)) || 0);
  }

  heading(text, column) {
    const onclick = () => {
      this.descending = this.sortedBy === column ? !this.descending : this.data.numeric[column];
      this.sortedBy = column;
      this.draw();
    };
    const order = this.sortedBy !== column ? "none" : this.descending ? "descending" : "ascending";
    const button = make("button", { onclick, "data-focus": `heading ${column}` }, text);
    return make("th", { "aria-sort": order, class: this.alignment(column) }, button);
  }

  row({ key, cells, link }) {
    const tds = cells.map((text, n) => make("td", { class: this.alignment(n) }, text));
    if (link) tds[link.column].replaceChildren(make("a", { href: link.href }, cells[link.column]));
    if (key === null) return make("tr", {}, ...tds);
    const pick = () => this.send("pick", key);
    const onkeydown = (event) => {
      const neighbour = { ArrowUp: "previousSibling", ArrowDown: "nextSibling" }[event.key];
      if (neighbour) event.target[neighbour]?.focus();
      else if (event.key === "Enter" || event.key === " ") pick();
      else return;
      event.preventDefault();
    };
    const state = { "aria-selected": key === this.data.selected, "data-focus": `row ${key}` };
    return make("tr", { ...state, tabindex: 0, onclick: pick, onkeydown }, ...tds);
  }

  alignment(column) {
    return this.data.numeric[column] ? "number" : "text";
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  (parentElement.dataTable ??= new DataTable(parentElement)).update(data, setTriggerValue);
}
