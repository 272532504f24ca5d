// The data, the state that the views share, and how they build elements.
const byId = (id) => document.getElementById(id);
const { items, unit, found, date, curves } = JSON.parse(byId("data").textContent);
const sized = items.some((item) => item.lines != null);
const state = { budget: 20, onlyBudget: false, chosen: null };

const sum = (list, value) => list.reduce((total, entry) => total + value(entry), 0);
const count = (number) => Math.round(number).toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${Math.round(number) === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`);

for (const item of items) {
  item.cost = Math.max(item.lines ?? 1, 1);
  item.key = item.name.toLowerCase();
}
const totalCost = sum(items, (item) => item.cost);
const totalExpected = sum(items, (item) => item.expected) || 1;
const readingOrder = items.slice().sort((a, b) => b.expected / b.cost - a.expected / a.cost);
readingOrder.forEach((item, place) => (item.place = place + 1));

// As `scan --budget` does it: in reading order, passing over what no longer fits.
function fillBudget() {
  let left = Math.floor((totalCost * state.budget) / 100);
  for (const item of readingOrder) {
    item.inBudget = item.cost <= left;
    if (item.inBudget) left -= item.cost;
  }
}
const inBudget = (item) => item.inBudget;
const isShown = (item) => !state.onlyBudget || inBudget(item);

// Children are nodes or strings, so that no name is ever parsed as markup.
function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("curve").namespaceURI, tag), attributes, children);

const withCode = (text) =>
  text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? html("code", {}, part) : part));

// A long name may break after a separator or before a capital, and only then within a word.
const breakable = (name) => name.split(/(?<=[/_])|(?<=[a-z])(?=[A-Z]|\.[A-Z])/).flatMap((part) => [part, html("wbr", {})]);

let theme;
function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const value = (name) => style.getPropertyValue(`--${name}`).trim();
  const stops = value("scale").split(" ").map((hex) => hex.match(/\w\w/g).map((pair) => parseInt(pair, 16)));
  // Most risks are small, so the scale gives the low end more room.
  const shades = Array.from({ length: 101 }, (_, risk) => {
    const at = (risk / 100) ** 0.7 * (stops.length - 1);
    const low = Math.min(Math.floor(at), stops.length - 2);
    const [r, g, b] = stops[low].map((part, i) => Math.round(part + (stops[low + 1][i] - part) * (at - low)));
    return { fill: `rgb(${r},${g},${b})`, ink: 0.3 * r + 0.59 * g + 0.11 * b > 125 ? "#000" : "#fff" };
  });
  theme = { shades, rule: value("rule"), ink: value("ink"), blue: value("blue") };
}
const shade = (risk) => theme.shades[Math.round(risk * 100)];

function riskBadge(risk) {
  const { fill, ink } = shade(risk);
  return html("span", { class: "risk", style: `background:${fill};color:${ink}` }, percent(risk));
}
