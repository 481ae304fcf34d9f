// Which task is on show, and where keys and clicks go.

import { byId, call, say } from "./elements.js";
import * as judging from "./judging.js";
import { keyOf, takeTurn, waiting } from "./keys.js";
import * as tagging from "./tagging.js";

const inTurn = (action) => takeTurn(() => (say(""), action()), (error) => say(error.message, "rejected"));
let view = judging;

async function open(place) {
  const next = place.task === "tag" ? tagging : judging;
  await next.open(place);
  view = next;
  byId("judging").hidden = view !== judging;
  byId("tagging").hidden = view !== tagging;
  for (const tab of document.querySelectorAll("[data-task]")) tab.ariaCurrent = tab.dataset.task === place.task;
}

const SHARED = {
  7: () => open({ task: "round" }),
  8: () => open({ task: "audit" }),
  9: () => open({ task: "tag" }),
  u: async () => open(await call("undo")),
};
const actionOf = (key, shifted) => SHARED[key] ?? view.action(key, shifted);

function typedIn(field, event) {
  const action = !event.isComposing && tagging.typed(field.id, event.key, field.value, event.shiftKey);
  if (!action) return;
  event.preventDefault();
  if (!event.key.startsWith("Arrow")) {
    field.value = "";
    field.blur();
  }
  inTurn(action);
}

document.addEventListener("keydown", (event) => {
  if (event.target.tagName === "INPUT") return typedIn(event.target, event);
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const [field, action] = [view.FIELDS?.[key], actionOf(key, event.shiftKey)];
  if (!field && !action) return;
  event.preventDefault();
  if (field) return byId(field).focus();
  // A held key neither labels faces unseen nor runs on after it is let go.
  if (event.repeat && (waiting || !key.startsWith("arrow"))) return;
  inTurn(action);
});

document.addEventListener("click", ({ target }) => {
  const data = target.closest("button")?.dataset ?? {};
  const action = data.key ? actionOf(data.key) : view.clicked(data);
  if (!action) return;
  byId("field").value = "";
  inTurn(action);
});

byId("field").addEventListener("input", ({ target: { value } }) => inTurn(() => tagging.complete(value)));

inTurn(async () => {
  const { name, author, writings } = await call("overview");
  document.title = `${name}: curate`;
  byId("library").textContent = name;
  byId("author").textContent = `labelling as ${author}`;
  judging.setWritings(writings);
  await open({ task: "round" });
});
