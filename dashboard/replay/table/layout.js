// A deal on the felt, only to be looked at.

const LAYOUT_HEIGHT = 250;

export default function ({ data, parentElement }) {
  if (parentElement.shown === JSON.stringify(data)) return;
  parentElement.shown = JSON.stringify(data);
  const felt = new Felt(data);
  parentElement.querySelector(".layout")?.remove();
  parentElement.append(make("div", { class: "layout" }, felt.element));
  const fit = () => {
    if (!felt.element.clientWidth || felt.element.clientWidth === felt.fittedTo) return;
    felt.fittedTo = felt.element.clientWidth;
    felt.fit(LAYOUT_HEIGHT);
    felt.show(0);
  };
  fit();
  new ResizeObserver(fit).observe(felt.element);
}
