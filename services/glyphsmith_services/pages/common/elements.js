// Builds and asks. Strings only ever become text nodes and attribute values, never markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function say(text, tone = "") {
  byId("message").textContent = text.charAt(0).toUpperCase() + text.slice(1);
  byId("message").className = tone;
}

export async function call(name, request = {}) {
  const response = await fetch(name, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error("the command has stopped; run it again and open the new address");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}
