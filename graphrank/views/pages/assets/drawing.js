"use strict";
// Making elements. Names only ever become text nodes.
// A card's script sets CARDS[id] to a function of its element, its data, and what it `kept`
// from before the page was renewed. That returns a function that draws it at the present width.
const CARDS = {};
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) if (value !== null) node.setAttribute(name, value);
  node.append(...children.flat(Infinity));
  return node;
}
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const chart = (width, height, label, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": label }, children);
const dot = (attributes, words) => svg("circle", attributes, svg("title", {}, words));

function short(text, most) {
  const letters = [...text];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text;
}
