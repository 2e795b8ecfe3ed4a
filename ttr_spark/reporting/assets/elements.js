// The data, and making elements. Strings only ever become text nodes, never markup.
const data = JSON.parse(document.getElementById("data").textContent);
const terms = data.terms;
const byId = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(3).filter((child) => child != null && child !== false));
  return element;
}
const make = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const draw = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function show(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${+(100 * share).toPrecision(2)}%`;
const times = (ratio) => (ratio == null ? "" : ratio > 999 ? "over ×999" : `×${+ratio.toPrecision(2)}`);
const note = (...text) => make("p", { class: "quiet" }, text);
const badge = (term) => term.trend && make("span", { class: `badge ${term.trend}` }, term.trend);
const termLink = (term) => make("button", { class: "link", onclick: () => select(term) }, term.term);

// A heading that starts with # is of a column of numbers.
function plainTable(headings, rows) {
  const kind = (column) => ({ class: headings[column].startsWith("#") ? "number" : null });
  const head = make("tr", {}, headings.map((text, column) => make("th", kind(column), text.replace("#", ""))));
  const body = rows.map((cells) => make("tr", {}, cells.map((cell, column) => make("td", kind(column), cell))));
  return make("table", { class: "plain" }, make("thead", {}, head), make("tbody", {}, body));
}
