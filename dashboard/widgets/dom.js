// What every component's module starts with.

const SVG_TAGS = ["svg", "polyline", "line", "path", "rect"];

/** An element. Text is only ever added as text nodes, so users' names cannot become markup. */
function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}
