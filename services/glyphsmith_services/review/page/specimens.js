// Outlines as pictures: a thumbnail, the large line-up, and a line of text. Fonts have y up.

import { svg } from "./elements.js";

function picture(font, left, width, attributes, ...children) {
  const margin = 0.06 * (font.top - font.bottom);
  const viewBox = [left, -font.top - margin, width, font.top - font.bottom + 2 * margin].join(" ");
  const upright = svg("g", { transform: "scale(1 -1)" }, ...children);
  return svg("svg", { viewBox, "aria-hidden": true, ...attributes }, upright);
}

// `look(name)` gives a glyph's shape and its classes.
function set(sorts, look) {
  let width = 0;
  const placed = sorts.map(({ name, dx, dy, kern }) => {
    const { shape, classes } = look(name);
    const x = width + dx;
    width += shape.advance + kern;
    const transform = `translate(${x} ${dy})`;
    const path = svg("path", { d: shape.path, class: `sort ${classes}`, transform });
    return { name, x, transform, path };
  });
  return { placed, paths: placed.map(({ path }) => path), width };
}

export function thumbnail(font, shape) {
  // A mark has no width, and hangs over the letter before it.
  const middle = shape.advance ? shape.advance / 2 : -font.upem / 4;
  const width = Math.max(shape.advance, 0.8 * font.upem);
  return picture(font, middle - width / 2, width, {}, svg("path", { d: shape.path }));
}

// `first` is laid over any other drawing in outline view, to show what has changed.
export function lineup(font, sorts, look, char, first) {
  const { placed, paths, width } = set(sorts, look);
  const { x, transform } = placed.find(({ name }) => name === char) ?? { x: width / 2, transform: "" };
  const { advance, nodes = [] } = look(char).shape;
  const far = 20 * font.upem;
  const guides = font.guides.map((y) => svg("line", { x1: -far, x2: far, y1: y, y2: y }));
  const body = svg("rect", { class: "body", x, width: advance, y: -far, height: 2 * far });
  const dots = nodes.map((point) => `M${point.join(" ")}h0`).join("");
  const over = [
    svg("path", { class: "first", d: first?.path ?? "", transform }),
    svg("path", { class: "nodes", d: dots, transform }),
  ];
  const seen = 3.2 * Math.max(advance, 0.5 * font.upem);
  return picture(font, x + (advance - seen) / 2, seen, {}, body, ...guides, ...paths, ...over);
}

export function textLine(font, sorts, look, pixels) {
  const { paths, width } = set(sorts, look);
  return picture(font, 0, width, { width: (width * pixels) / font.upem }, ...paths);
}
