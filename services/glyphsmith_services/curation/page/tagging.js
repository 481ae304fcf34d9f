// One face at a time, with suggestions to tick or cross, a field that completes, and its neighbours.

import { card, specimen } from "./cards.js";
import { byId, call, html } from "./elements.js";

// Three rows of five under the left hand, as the suggestions lie on the screen.
const KEYS = [..."qwertasdfgzxcvb"];
const state = { slots: [], choices: [], chosen: 0 };

export async function open({ number = state.card?.number ?? null }) {
  const found = await call("tagging", { position: number });
  // A suggestion keeps its key while the face is on show, and a new one takes the place left free.
  const kept = found.card.number === state.card?.number ? state.slots : [];
  const fresh = found.suggestions.filter((tag) => !kept.includes(tag));
  const slots = KEYS.map((_, slot) => (found.suggestions.includes(kept[slot]) ? kept[slot] : fresh.shift()));
  Object.assign(state, found, { slots });
  show();
}

function show() {
  const { card: face, faces, tags, slots, neighbours } = state;
  byId("face").textContent = face.name;
  byId("place").textContent = `${(face.number + 1).toLocaleString("en")} of ${faces.toLocaleString("en")}`;
  byId("specimen").replaceChildren(specimen(face));
  const chip = ([tag, holds]) =>
    html("button", { class: holds ? "accepted" : "rejected", [holds ? "data-cross" : "data-tick"]: tag }, tag);
  byId("tags").replaceChildren(...tags.map(chip));
  const choices = (tag, slot) => [
    html("button", { "data-tick": tag }, html("kbd", {}, KEYS[slot].toUpperCase()), tag),
    html("button", { "data-cross": tag, class: "rejected", "aria-label": `Not ${tag}` }, "✕"),
  ];
  byId("suggestions").replaceChildren(...slots.map((tag, slot) => html("div", {}, ...(tag ? choices(tag, slot) : []))));
  const neighbour = (other, index) =>
    card(other, { "data-key": index + 1 }, html("kbd", {}, index + 1), other.tags.join(", ") || other.name);
  byId("neighbours").replaceChildren(...neighbours.map(neighbour));
}

async function change(name, request) {
  await call(name, { number: state.card.number, ...request });
  await open({});
}

const tag = (text, holds) => () => text && change("tag", { text, holds });
const step = (by) => () => open({ number: Math.max(0, Math.min(state.card.number + by, state.faces - 1)) });
const ACTIONS = { arrowleft: step(-1), arrowright: step(1), enter: step(1), pageup: step(-25), pagedown: step(25) };
for (let index = 0; index < 6; index++) {
  ACTIONS[index + 1] = () => state.neighbours[index] && change("copy", { position: state.neighbours[index].number });
}
export const FIELDS = { "/": "field", n: "find" };

// The tag is the one on the screen as the key goes down, whatever arrives after.
export function action(key, shifted) {
  if (!KEYS.includes(key)) return ACTIONS[key];
  const [face, act] = [state.card, tag(state.slots[KEYS.indexOf(key)], !shifted)];
  return () => face.number === state.card.number && act();
}

export const clicked = ({ tick, cross }) => (tick || cross) && (() => (closeField(), tag(tick ?? cross, !cross)()));

export async function complete(text) {
  const { tags } = text.trim() ? await call("complete", { text }) : { tags: [] };
  const own = text.trim() && !tags.includes(text.trim().toLowerCase()) ? [text.trim()] : [];
  Object.assign(state, { choices: [...tags, ...own], chosen: 0 });
  const choice = (tag, index) => html("button", { "data-tick": tag, class: index < tags.length ? "" : "new" }, tag);
  byId("completions").replaceChildren(...state.choices.map(choice));
  choose(0);
}

function choose(by) {
  state.chosen = (state.chosen + by + state.choices.length) % state.choices.length;
  [...byId("completions").children].forEach((button, index) => (button.ariaCurrent = index === state.chosen));
}

function closeField() {
  byId("completions").replaceChildren();
  state.choices = [];
}

// What a key does in one of the two text fields, which held `text`.
export function typed(field, key, text, shifted) {
  if (key === "Escape") return closeField;
  if (key === "ArrowDown" || key === "ArrowUp") return () => choose(key === "ArrowDown" ? 1 : -1);
  if (key !== "Enter") return undefined;
  if (field === "find") return async () => open({ number: (await call("find", { text, number: state.card.number })).position });
  return () => {
    const chosen = state.choices[state.chosen];
    closeField();
    return tag(chosen, !shifted)();
  };
}
