// The list of items: search, filter, sort and pages. Translations stay packed until they are needed.
"use strict";

const PAGE_SIZE = 15;

async function unpack(block) {
  const binary = atob(block.textContent), bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  const text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return text.split("\n").slice(0, -1);
}

const outputBlocks = [...document.querySelectorAll("script.outputs")];
const outputLines = (block) => (block.unpacked ??= unpack(block));

async function outputsOf(item) {
  let place = item.place;
  for (const block of outputBlocks) {
    if (place < block.dataset.lines) return JSON.parse((await outputLines(block))[place]);
    place -= block.dataset.lines;
  }
}

const searchable = (texts) => texts.flat().join("\n").toLowerCase();
const inChosenCategory = (item) => byId("category").value === "all" || item.categories.includes(byId("category").value);
let everyOutput, translations;

/** A block at a time, so that the page keeps responding. */
async function parsedOutputs() {
  const rows = [];
  for (const block of outputBlocks) for (const line of await unpack(block)) rows.push(JSON.parse(line));
  return rows;
}

const allOutputs = () => (everyOutput ??= parsedOutputs());
const searchableTranslations = async () => (await allOutputs()).map((row) => searchable([...row.samples, row.greedy ?? []]));

/** The mean of all systems, A, B, and A minus B. */
function scoresOf(item) {
  if (!settings.systems.length) return [];
  const all = (item.scores[byId("metric").value] ?? []).map((score) => score ?? NaN), known = all.filter(Number.isFinite);
  const mean = known.reduce((sum, score) => sum + score, 0) / known.length, a = all[byId("a").value], b = all[byId("b").value];
  return settings.systems.length > 1 ? [mean, a, b, a - b] : [mean];
}

function sorted(items) {
  const sign = settings.metrics[byId("metric").value]?.sign;
  const key = sign && {
    hardest: ([mean]) => sign * mean,
    easiest: ([mean]) => -sign * mean,
    differ: (scores) => -Math.abs(scores[3]),
    a: (scores) => -sign * scores[3],
    b: (scores) => sign * scores[3],
  }[byId("sort").value];
  if (!key) return items;
  const keyed = items.map((item) => [key(scoresOf(item)), item]).map(([value, item]) => [Number.isNaN(value) ? Number.MAX_VALUE : value, item]);
  return keyed.sort((x, y) => x[0] - y[0]).map(([, item]) => item);
}

async function matching(items) {
  const outcome = byId("outcome").value, query = byId("search").value.trim().toLowerCase(), flagged = byId("flagged").checked;
  if (query && byId("deep").checked && !translations) byId("count").textContent = "Unpacking the translations…";
  const deep = query && byId("deep").checked ? await (translations ??= searchableTranslations()) : null;
  const outputs = outcome && (await allOutputs());
  return items.filter(
    (item) =>
      inChosenCategory(item) &&
      (!outcome || hasOutcome(outputs[item.place], outcome)) &&
      (!flagged || item.flagged) &&
      (item.id.toLowerCase() === query || item.text.includes(query) || deep?.[item.place].includes(query)),
  );
}

function prepareFilters(items) {
  const has = { scores: settings.systems.length, rivals: settings.systems.length > 1, outputs: outputBlocks.length, flags: items.some((item) => item.flagged) };
  has.pass = has.outputs && "pass" in settings.metrics;
  has.critical = has.outputs && "critical" in settings.metrics;
  has.checks = has.pass || has.critical;
  has["pass rivals"] = has.pass && has.rivals;
  for (const control of document.querySelectorAll("[data-needs]")) control.hidden = !has[control.dataset.needs];
  const leaders = settings.metrics[byId("metric").value]?.order ?? [];
  ["a", "b"].forEach((id, rank) => {
    byId(id).append(...settings.systems.map((name, place) => element("option", { value: place, selected: name === leaders[rank] }, name)));
  });
}

async function startList() {
  const lines = (await Promise.all([...document.querySelectorAll("script.items")].map(unpack))).flat();
  const items = lines.map((line, place) => ({ categories: [], ...JSON.parse(line), place }));
  for (const item of items) item.text = searchable([item.source, item.references ?? [], item.evidence ?? [], item.title ?? [], ...Object.values(item.checks ?? {}).flatMap(Object.values)]);
  prepareFilters(items);
  let found = [], page = 0, latest = 0;

  function show() {
    const pages = Math.ceil(found.length / PAGE_SIZE), open = new Set([...byId("list").querySelectorAll("[open]")].map((row) => row.dataset.id));
    const rows = found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map((item) => itemRow(item, scoresOf(item), outputsOf));
    for (const row of rows) row.open = open.has(row.dataset.id);
    const headings = ["Mean", "A", "B", "A − B"].slice(0, rows.length && scoresOf(found[0]).length);
    byId("list").replaceChildren(...(headings.length ? [element("div", { className: "heading" }, figures(headings))] : []), ...rows);
    const scale = settings.metrics[byId("metric").value]?.label;
    const subset = items.length < settings.total ? ` To stay light, this page holds only part of the ${settings.total.toLocaleString("en")} items.` : "";
    if (settings.systems.length > 1) {
      const [a, b] = ["a", "b"].map((id) => element("bdi", {}, settings.systems[byId(id).value]));
      byId("list").firstChild?.prepend(element("span", { className: "source muted" }, "A: ", a, " · B: ", b));
    }
    byId("count").textContent = `${found.length.toLocaleString("en")} of ${items.length.toLocaleString("en")} items${scale ? `, scored by ${scale}` : ""}.${subset}`;
    byId("page").textContent = `Page ${page + 1} of ${pages}`;
    byId("page").parentElement.hidden = pages < 2;
    byId("previous").disabled = page === 0;
    byId("next").disabled = page + 1 >= pages;
  }

  async function update() {
    const turn = ++latest, matches = await matching(items);
    if (turn !== latest) return;
    [found, page] = [sorted(matches), 0];
    show();
  }

  byId("filters").oninput = (event) => (event.target.id === "diff" ? show() : update());
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("previous").onclick = () => (page--, show());
  byId("next").onclick = () => (page++, show());
  onChoice(update);
  await update();
  if (document.querySelector("[data-failures]")) await startFailures(items);
}

if (byId("browser")) startList();
