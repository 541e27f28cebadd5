// What the review and grading pages share: requests, keys, the finishing dialog, and text that stays text.

const RETRY_MILLISECONDS = 1000;
const pending = [];
let page = null;
let session = "";
let busySince = 0;

export const byId = (id) => document.getElementById(id);
export const keyButton = (key) => [...document.querySelectorAll("[data-key]")].find((button) => button.dataset.key === key);
export const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
export const number = new Intl.NumberFormat("en").format;
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

// The server cuts a text into pieces, of which every second one is marked.
export const marked = (pieces) => pieces.map((piece, at) => (at % 2 ? element("mark", piece) : piece));

// Text that did not change is left alone, which spares the browser a layout and a repaint.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function show(id, text) {
  setText(byId(id), text);
  byId(id).hidden = !text;
}

export class Refusal extends Error {}

export async function ask(path, request = {}) {
  const response = await fetch(path, { method: "POST", body: JSON.stringify({ session, ...request }) });
  const answer = await response.json();
  if (!response.ok) throw new Refusal(answer.error);
  return answer;
}

export const isBusy = () => pending.length > 0;
export const busyFor = () => (isBusy() ? performance.now() - busySince : 0);

// Actions run in order. After a failure the rest are dropped.
export async function enqueue(action) {
  if (pending.push(action) > 1) return;
  try {
    for (; pending.length; pending.shift()) {
      busySince = performance.now();
      await pending[0]();
      show("error", "");
    }
  } catch (error) {
    pending.length = 0;
    document.querySelector("dialog[open]")?.close();
    if (error instanceof Refusal) return show("error", error.message);
    session = "";
    show("error", `The server is gone. Every decision shown as saved is on disk. Run hardset ${page.command} again to go on.`);
    setTimeout(() => enqueue(connect), RETRY_MILLISECONDS);
  }
}

async function connect() {
  const about = await page.open();
  session = about.session;
  document.title = `${about.suite} · hardset ${page.command}`;
  show("suite", about.suite);
  show("reviewer", `${page.doing} as ${about.reviewer}`);
  byId("reviewer").title = `Decisions are saved in ${about.folder}`;
}

function showFinish(lines, written) {
  byId("summary").replaceChildren(...lines.map((line) => element("p", line)));
  byId("choices").hidden = byId("write").hidden = written;
  if (!byId("finish").open) byId("finish").showModal();
  byId(written ? "close" : "write").focus();
}

export const offerFinish = async () => showFinish((await ask("status")).lines, false);

// With an input method on, or a layout without Latin letters or plain digits, the key's place counts.
function keyOf(event) {
  const [, kind, place] = event.code.match(/^(Key|Digit)(.)$/) ?? [];
  const byPlace = kind === "Digit" || (kind === "Key" && !/^[ -~]$/.test(event.key));
  return (byPlace ? place : event.key).toLowerCase();
}

function onKey(event) {
  // A key that is held down must not decide what nobody read.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  if (document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = keyButton(keyOf(event));
  if (!button) return;
  event.preventDefault();
  if (session && (!event.repeat || event.key.startsWith("Arrow"))) page.press(button);
}

function onClick(event) {
  const button = event.target.closest("button:not(dialog *)");
  if (!button) return;
  if (event.detail) button.blur(); // or a later Space or Enter would press it again
  if (session && !(event.detail > 1 && button.dataset.verdict)) page.press(button); // a double click decides once
}

// A page gives its `command`, what its user is `doing`, and three functions: `open` shows the first view and returns
// what the server says about itself, `press` takes a button, and `finishing` returns the choices for finishing.
export function start(given) {
  page = given;
  document.addEventListener("keydown", onKey);
  document.addEventListener("click", onClick);
  byId("close").addEventListener("click", () => byId("finish").close());
  byId("write").addEventListener("click", () => {
    if (!isBusy()) enqueue(async () => showFinish((await ask("finish", page.finishing?.())).lines, true));
  });
  enqueue(connect);
}
