// A face, drawn from its own outlines.

import { html, svg } from "./elements.js";

// In the units of the outlines, which have 200 to the em.
const LINE = 250;
const BASELINE = 190;

export function specimen({ lines }) {
  if (!lines.length) return html("p", { class: "rejected" }, "This file can no longer be read.");
  const width = Math.max(LINE, ...lines.map(([, length]) => length));
  return svg(
    "svg",
    { viewBox: `-20 0 ${width + 40} ${LINE * lines.length}`, preserveAspectRatio: "xMinYMid" },
    ...lines.map(([d], row) => svg("path", { d, transform: `translate(0 ${BASELINE + row * LINE})` })),
  );
}

export const card = (face, attributes, ...caption) =>
  html("button", { class: "card", title: face.file, ...attributes }, specimen(face), html("span", {}, ...caption));
