// Shows the state. Only one sheet of the queue is ever in the document, however long the queue is.

import { byId, html } from "./elements.js";
import { lineup, textLine, thumbnail } from "./specimens.js";

export const COLUMNS = 6;
export const SHEET = 7 * COLUMNS;
// Each size in pixels, and how many glyphs are enough to fill its line.
const WATERFALL = [[44, 70], [24, 120], [14, 200]];
const SIGNS = { accepted: "✓", rejected: "✕" };

const count = (number) => number.toLocaleString("en");
const codeOf = (char) => `U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
export const sheetOf = ({ queue, at }) => queue.slice(at - (at % SHEET), at - (at % SHEET) + SHEET);

export function showFont({ family, style, notes }) {
  document.title = `${family}: review`;
  byId("family").textContent = family;
  byId("style").textContent = style;
  byId("notes").hidden = !notes.length;
  byId("notes").lastChild.replaceChildren(...notes.map((note) => html("li", {}, note)));
}

export function showTally({ font, queue, saved }) {
  const tally = { accepted: 0, rejected: 0, open: 0 };
  for (const { status } of queue) tally[status]++;
  const phrases = Object.entries(tally).map(([status, number]) => `${count(number)} ${status}`);
  byId("tally").textContent = phrases.join(" · ");
  for (const bar of byId("progress").children) {
    bar.style.width = `${(100 * tally[bar.className]) / queue.length}%`;
  }
  byId("save-label").textContent = `${saved ? "Saved" : "Save"} ${font.output}`;
  byId("save").classList.toggle("primary", !saved);
}

function tile(font, char, shape, caption, attributes = {}) {
  const named = { class: "tile", "data-char": char, title: `${char} ${codeOf(char)}` };
  return html("button", { ...named, ...attributes }, thumbnail(font, shape), caption);
}

export function showSheet(state) {
  const { font, queue, at } = state;
  const sheet = sheetOf(state);
  const tiles = sheet.map((entry) => {
    const { char, shape, status, confidence } = entry;
    const attributes = { class: `tile ${status}`, "aria-current": entry === queue[at] };
    const caption = SIGNS[status] ?? (confidence ? confidence.toFixed(2) : "failed");
    return tile(font, char, shape, caption, attributes);
  });
  byId("sheet").replaceChildren(...tiles);
  const [first, last] = [sheet[0], sheet.at(-1)].map(({ index }) => count(index + 1));
  byId("range").textContent = `${first}–${last} of ${count(queue.length)}`;
}

export function showAdvice(font, advice) {
  byId("advice-note").textContent = advice.length
    ? "They have parts that your glyphs do not show yet. Each number counts the doubtful glyphs that would gain."
    : "Your glyphs already show every part of the doubtful ones.";
  const tiles = advice.map(({ char, shape, helps }) => tile(font, char, shape, count(helps)));
  byId("advice").replaceChildren(...tiles);
}

export function showGlyph({ font, queue, entries, at, context, picked }) {
  const { char, confidence, status } = queue[at];
  const look = (name) => ({
    shape: (name === char && picked) || context.shapes[name],
    classes: entries.has(name) ? `new ${entries.get(name).status} ${name === char ? "focus" : ""}` : "",
  });
  byId("code").textContent = codeOf(char);
  byId("name").textContent = context.name;
  byId("facts").textContent = [
    context.failure ? `Not made: ${context.failure}` : `confidence ${confidence.toFixed(2)}`,
    ...(picked ? [`width ${picked.advance}`, `${picked.nodes.length} nodes`] : []),
  ].join(" · ");
  byId("status").textContent = status;
  byId("status").className = `badge ${status}`;
  const [first] = context.candidates;
  const under = first?.key === picked?.key ? null : first;
  byId("stage").replaceChildren(lineup(font, context.lineup, look, char, under));
  const lines = WATERFALL.flatMap(([pixels, enough]) => [
    html("span", { class: "quiet" }, pixels),
    html("div", {}, textLine(font, context.passage.slice(0, enough), look, pixels)),
  ]);
  byId("waterfall").replaceChildren(...lines);
}

export function showCandidates({ font, queue, at, context, picked, redrawn }) {
  const { char, status } = queue[at];
  const tiles = context.candidates.map((drawing, index) => {
    const isAccepted = status === "accepted" && drawing.key === context.current;
    const attributes = {
      class: isAccepted ? "tile accepted" : "tile",
      "data-candidate": index,
      "aria-current": drawing.key === picked?.key,
    };
    const key = index < 9 ? html("kbd", {}, index + 1) : "";
    return html("button", attributes, key, thumbnail(font, drawing), drawing.label);
  });
  byId("candidates").replaceChildren(...tiles, html("p", { class: "quiet" }, hint(context, redrawn.has(char))));
  byId("candidates").ariaBusy = context.busy;
}

function hint({ busy, activity, trouble, candidates }, wasRedrawn) {
  if (busy) return activity ? `Learning: ${activity}…` : "Drawing…";
  if (trouble) return `Could not redraw: ${trouble}.`;
  if (candidates.length > 1) return "";
  return wasRedrawn ? "No other drawing passed the check and looked different." : "Press R for other drawings.";
}
