// A sheet of faces, each usable or not: the questions of a round, or the next of a random audit.

import { card } from "./cards.js";
import { byId, call, html, say } from "./elements.js";

const COLUMNS = 4;
const state = { writings: [], cards: [], at: 0 };

export const setWritings = (writings) => Object.assign(state, { writings, writing: writings[0] ?? "latin" });

export async function open({ task, writing = state.writing, number }) {
  const { title, summary, cards } = await call("sheet", { task, writing });
  Object.assign(state, { task, writing, cards });
  byId("title").textContent = title;
  byId("summary").textContent = summary;
  byId("writing").textContent = writing.charAt(0).toUpperCase() + writing.slice(1);
  const tiles = cards.map((face, index) => card(face, { "data-index": index }, face.name));
  byId("grid").replaceChildren(...(cards.length ? tiles : [html("p", { class: "quiet" }, "Nothing is left to ask.")]));
  goTo(cards.findIndex((face) => (number ? face.number === number : face.usable === null)));
}

function goTo(index) {
  state.at = Math.max(0, Math.min(index, state.cards.length - 1));
  state.cards.forEach(({ usable }, each) => {
    const tile = byId("grid").children[each];
    tile.className = `card ${usable === null ? "" : usable ? "accepted" : "rejected"}`;
    tile.ariaCurrent = each === state.at;
  });
  byId("grid").children[state.at].scrollIntoView({ block: "nearest" });
}

async function judge(holds) {
  const face = state.cards[state.at];
  if (!face) return;
  await call("judge", { task: state.task, number: face.number, holds });
  face.usable = holds;
  goTo(state.at + 1);
}

async function finish() {
  const { task, writing, cards } = state;
  // A face that could not be shown was not judged.
  const numbers = cards.filter(({ usable, lines }) => usable === null && lines.length).map(({ number }) => number);
  if (task === "round") say("Learning from this round…");
  await call("finish", { task, writing, numbers });
  await open({ task });
  say("");
}

const step = (by) => () => goTo(state.at + by);
const ACTIONS = {
  arrowleft: step(-1),
  arrowright: step(1),
  arrowup: step(-COLUMNS),
  arrowdown: step(COLUMNS),
  a: () => judge(true),
  x: () => judge(false),
  enter: finish,
  w: () => {
    const { task, writing, writings } = state;
    return open({ task, writing: writings[(writings.indexOf(writing) + 1) % writings.length] });
  },
};

export const action = (key) => ACTIONS[key];

// A click crosses a face, and another restores it.
export const clicked = ({ index }) =>
  index && (() => (goTo(Number(index)), judge(state.cards[index].usable === false)));
