// Shows the blocks of the chosen metric and category. Users' text only ever enters the page as text nodes.
"use strict";

const settings = JSON.parse(document.body.dataset.settings);
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat(Infinity).filter(Boolean));
  return made;
}

function onChoice(listener) {
  for (const id of ["metric", "category"]) byId(id).addEventListener("change", listener);
}

onChoice(() => {
  const metric = byId("metric").value, category = byId("category").value;
  for (const block of document.querySelectorAll(".block[data-key]")) {
    block.hidden = (block.dataset.metric ?? metric) !== metric || (block.dataset.category ?? category) !== category;
  }
  for (const link of document.querySelectorAll(".links a")) {
    const section = document.querySelector(link.hash);
    link.hidden = section.hidden = !section.querySelector(".block:not([hidden])");
  }
});
byId("metric").dispatchEvent(new Event("change"));

for (const quote of document.querySelectorAll("blockquote")) {
  const button = element("button", { type: "button" }, "Copy");
  button.onclick = () => {
    getSelection().selectAllChildren(quote);
    navigator.clipboard?.writeText(quote.textContent).then(() => (button.textContent = "Copied"), () => {});
  };
  quote.after(button);
}
