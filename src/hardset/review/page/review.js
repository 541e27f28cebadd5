// Turns keys into requests. The next item appears only once the server has the decision on disk.

import { ask, busyFor, byId, enqueue, offerFinish, start } from "./common.js";
import { showView } from "./render.js";

const TYPE_AHEAD_MILLISECONDS = 500;
let view = null;

async function go(path, request) {
  view = await ask(path, request);
  showView(view);
}

function nextCategory() {
  const at = view.counts.findIndex((count) => count.group === view.item?.group);
  return go("next", { group: view.counts[(at + 1) % view.counts.length].group });
}

const ACTIONS = {
  u: () => go("undo"),
  c: nextCategory,
  o: () => byId("article").click(),
  f: offerFinish,
  arrowleft: () => go("earlier", { steps: (view.back ?? 0) + 1 }),
  arrowright: () => (view.back > 1 ? go("earlier", { steps: view.back - 1 }) : go("next")),
};

function press(button) {
  // Whoever presses again while the server stalls means the item on screen, not the next one.
  if (busyFor() > TYPE_AHEAD_MILLISECONDS) return;
  enqueue(() => {
    const { key, verdict, group } = button.dataset;
    if (button.disabled || byId("finish").open) return;
    if (!key) return go("next", { group });
    return verdict ? go("decide", { id: view.item.id, verdict }) : ACTIONS[key]();
  });
}

start({
  command: "review",
  doing: "Reviewing",
  press,
  finishing: () => ({ accepted_only: byId("accepted-only").checked }),
  async open() {
    await go("open");
    for (const text of document.querySelectorAll(".text, #evidence, #article")) text.lang = view.about.language;
    return view.about;
  },
});
