// What the keys do.

import { byId, call, say } from "./elements.js";
import { keyOf, takeTurn, waiting } from "./keys.js";
import * as view from "./view.js";

const POLL_MS = 400;
const ADVICE_PAUSE_MS = 700;

const font = await call("overview");
const queue = font.queue.map(([char, confidence, status], index) => ({ char, confidence, status, index }));
const entries = new Map(queue.map((entry) => [entry.char, entry]));
const state = { font, queue, entries, saved: font.saved, at: 0, redrawn: new Set() };
const current = () => queue[state.at];
const complain = (error) => say(error.message, "rejected");
const inTurn = (action) => takeTurn(action, complain);
let pollTimer, adviceTimer;

async function goTo(index) {
  const at = Math.min(Math.max(index, 0), queue.length - 1);
  const chars = view.sheetOf({ queue, at }).filter(({ shape }) => !shape).map(({ char }) => char);
  const [context, shapes] = await Promise.all([
    call("context", { char: queue[at].char }),
    chars.length ? call("shapes", { chars }) : {},
  ]);
  for (const [char, shape] of Object.entries(shapes)) entries.get(char).shape = shape;
  Object.assign(state, { at, context });
  pick(context.candidates.find(({ key }) => key === context.current));
  view.showSheet(state);
  watch();
}

function pick(drawing) {
  state.picked = drawing;
  view.showGlyph(state);
  view.showCandidates(state);
  byId("candidates").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

const pickNumber = (index) => pick(state.context.candidates[index] ?? state.picked);

function pickNext() {
  const { candidates } = state.context;
  pickNumber((candidates.findIndex(({ key }) => key === state.picked.key) + 1) % candidates.length);
}

// Drawings arrive one by one while the designer carries on.
function watch() {
  clearTimeout(pollTimer);
  if (state.context.busy) pollTimer = setTimeout(() => inTurn(() => refresh("candidates")), POLL_MS);
}

async function refresh(name) {
  const { context, picked } = state;
  Object.assign(context, await call(name, { char: current().char }));
  if (picked) view.showCandidates(state);
  else pick(context.candidates[0]);
  watch();
}

async function decide(name, request) {
  const { char, status, shape, saved } = await call(name, request);
  const entry = Object.assign(entries.get(char), { status, shape });
  state.saved = saved;
  say("");
  view.showTally(state);
  clearTimeout(adviceTimer);
  adviceTimer = setTimeout(advise, ADVICE_PAUSE_MS);
  await goTo(name === "undo" ? entry.index : nextOpen());
}

function nextOpen() {
  const isOpen = ({ status }) => status === "open";
  const next = queue.slice(state.at + 1).find(isOpen) ?? queue.find(isOpen);
  if (!next) say("Every glyph is decided.");
  return (next ?? current()).index;
}

const advise = () => call("advice").then(({ advice }) => view.showAdvice(font, advice), complain);

// A large font takes a while to verify, so this does not hold up the keys.
function save() {
  say("Writing and verifying…");
  call("save").then(({ added, saved }) => {
    state.saved = saved;
    view.showTally(state);
    say(`Wrote ${font.output} with ${added.toLocaleString("en")} new glyphs.`, "accepted");
  }, complain);
}

function find(text) {
  const code = /^(?:U\+)?([0-9a-f]{4,5})$/i.exec(text);
  const char = code ? String.fromCodePoint(parseInt(code[1], 16)) : text;
  const entry = entries.get(char) ?? entries.get([...char.normalize()][0]);
  if (!entry) throw new Error(`${text} is not among the new glyphs`);
  return goTo(entry.index);
}

const step = (by) => () => goTo(state.at + by);
const MOVES = {
  arrowleft: step(-1),
  arrowright: step(1),
  arrowup: step(-view.COLUMNS),
  arrowdown: step(view.COLUMNS),
  pageup: step(-view.SHEET),
  pagedown: step(view.SHEET),
  home: () => goTo(0),
  end: () => goTo(queue.length),
  n: () => goTo(nextOpen()),
};
const ACTIONS = {
  ...MOVES,
  a: () => state.picked && decide("accept", { char: current().char, key: state.picked.key }),
  x: () => decide("reject", { char: current().char }),
  u: () => decide("undo"),
  r: () => state.redrawn.add(current().char) && refresh("redraw"),
  " ": pickNext,
  s: save,
  o: () => document.body.classList.toggle("outlined"),
  m: () => document.body.classList.toggle("marked"),
};
for (let number = 1; number <= 9; number++) ACTIONS[number] = () => pickNumber(number - 1);

document.addEventListener("keydown", (event) => {
  const field = byId("find");
  if (event.target === field) {
    if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return;
    const text = field.value.trim();
    if (event.key === "Enter" && text) inTurn(() => find(text));
    field.value = "";
    return field.blur();
  }
  const key = keyOf(event);
  if (event.ctrlKey || event.metaKey || event.altKey || !(key in ACTIONS || key === "/")) return;
  event.preventDefault();
  if (key === "/") return field.focus();
  // A held key neither decides on glyphs unseen nor runs on after it is let go.
  if (event.repeat && (waiting || !(key in MOVES))) return;
  inTurn(ACTIONS[key]);
});

document.addEventListener("click", ({ target }) => {
  const { key, char, candidate } = target.closest("button")?.dataset ?? {};
  if (key) inTurn(ACTIONS[key]);
  if (candidate) inTurn(() => pickNumber(candidate));
  if (char) inTurn(() => goTo(entries.get(char).index));
});

view.showFont(font);
view.showTally(state);
inTurn(() => goTo(queue.find(({ status }) => status === "open")?.index ?? 0).then(advise));
