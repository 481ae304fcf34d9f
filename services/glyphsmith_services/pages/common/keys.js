// Actions run one after another, so each acts on what the last one left on screen.

let turn = Promise.resolve();
export let waiting = 0;

export function takeTurn(action, complain) {
  waiting++;
  document.body.ariaBusy = true;
  turn = turn.then(action).catch(complain).then(() => (document.body.ariaBusy = --waiting > 0));
}

// A Korean, Russian or Thai layout has no Latin letters, so there the key's place counts.
export function keyOf({ key, code }) {
  const place = /^(?:Key|Digit)(.)$/.exec(code)?.[1];
  const isLatin = /^[a-z0-9/]$/i.test(key);
  return (isLatin ? key : (place ?? key)).toLowerCase();
}
