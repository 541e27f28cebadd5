// Two systems in one view: their test in every category, and the items on which they differ.
"use strict";

const DIFFERENCES_AT_ONCE = 5;

function testRow({ category, items, scores, tests }, a, b) {
  const stored = tests[[a, b]] ?? tests[[b, a]];
  if (!stored) return [];
  const [storedSign, size, p, corrected, isSignificant] = stored, sign = tests[[a, b]] ? storedSign : -storedSign;
  const verdict = isSignificant ? element("b", {}, sign === chosenMetric().sign ? "A is better" : "B is better") : muted("not significant");
  const name = element("bdi", { title: meaningOf(settings.meanings, category) }, category);
  const isOffered = [...byId("category").options].some((option) => option.value === category);
  const link = isOffered ? leadTo(element("a", {}, name), { category, place: "compare", page: "1" }) : name;
  return [[link, items.toLocaleString("en"), scores[a], scores[b], (Number(size) ? (sign > 0 ? "+" : "-") : "") + size, p, corrected, verdict]];
}

function testTable(categories, a, b) {
  const rows = categories.flatMap((category) => testRow(category, a, b)), { name, sign } = chosenMetric();
  if (!rows.length) return [caption(`These two were not compared by ${name}.`)];
  return [
    element("p", { className: "pair" }, "A is ", element("b", {}, isolated(state.a)), ", and B is ", element("b", {}, isolated(state.b)), "."),
    ...framed(`comparison-${state.metric}`, tableOf(["Category", "Items", "A", "B", "A − B", "p", "Corrected p", "Verdict"], rows, 1)),
    caption(`The scores are by ${name}, and ${sign > 0 ? "higher" : "lower"} is better. p is the chance of so large a difference between equal systems. `,
      `The verdict needs it under ${settings.alpha} after Holm's correction for all the pairs of a category. `,
      "“≤” marks the smallest p that the test can show. ", meaningOf(settings.meanings, "all")),
  ];
}

/** The sample whose score is nearest to the system's mean. */
function typicalSample(outputs, system, mean) {
  const scores = outputs.scores[state.metric]?.[system] ?? [mean], distances = scores.map((score) => Math.abs((score ?? Infinity) - mean));
  const sample = distances.indexOf(Math.min(...distances));
  return { system, sample, score: scores[sample], text: outputs.samples[system][sample] };
}

async function differenceRow(item, pair) {
  const outputs = await outputsOf(item), means = pair.map((system) => item.scores[state.metric][system]);
  const samples = outputs ? pair.map((system, side) => typicalSample(outputs, system, means[side])) : [];
  const lines = samples.map(({ system, sample, score }, side) => group("AB"[side], outputLine(outputs, system, sample, score, samples[1 - side].text)));
  const everything = { place: "items", q: item.id, item: [item.id], page: "1", ...(outputs && { diff: "pair" }) };
  return element("div", { className: "difference" },
    element("div", { className: "line" }, sourceOf(item), element("span", { className: "tags" }, categoryTags(item))), lines,
    caption(leadTo(element("a", {}, "Item ", isolated(item.id)), everything), ` scores ${figure(means[0])} for A, and ${figure(means[1])} for B.`));
}

async function differences(items, pair, most, showMore) {
  const { sign, label } = chosenMetric(), lead = (item) => sign * ((item.scores[state.metric]?.[pair[0]] ?? NaN) - (item.scores[state.metric]?.[pair[1]] ?? NaN));
  const isTested = (item) => (state.category === "all" ? !item.categories.includes("control") : inChosenCategory(item));
  const scored = items.filter(isTested).map((item) => ({ item, lead: lead(item) })).filter((row) => !Number.isNaN(row.lead));
  if (!scored.length) return [];
  const differing = scored.filter((row) => row.lead).sort((x, y) => Math.abs(y.lead) - Math.abs(x.lead));
  const [wins, losses] = [1, -1].map((side) => differing.filter((row) => row.lead * side > 0).length.toLocaleString("en"));
  const rows = await Promise.all(differing.slice(0, most).map(({ item }) => differenceRow(item, pair)));
  return [
    element("h3", {}, "Where they differ, on ", isolated(state.category), " items"),
    caption(`Of ${counted(scored.length, "item")}${items.length < settings.total ? " that this page holds" : ""}, A is better on ${wins} and B on ${losses}, by ${label}.`,
      rows.length && " The largest differences come first.", rows.length && hasOutputs && " Words on blue are not in the other's translation.",
      rows.length && hasOutputs && settings.sampled && " A system shows the sample whose score is nearest to its mean."),
    ...rows, ...(most < differing.length ? [button("Show more", showMore)] : []),
  ];
}

function startComparison() {
  let latest = 0;
  async function compare(most) {
    const turn = ++latest, pair = chosenPair(), place = settings.compared.indexOf(state.metric);
    let tests = [caption(place < 0 ? `${chosenMetric().name} is not tested.` : "Choose two different systems.")], rows = [];
    if (place >= 0 && pair[0] !== pair[1]) {
      tests = testTable(await recordAt("comparisons", place), ...pair);
      rows = await differences(await allItems, pair, most, () => compare(most + 2 * DIFFERENCES_AT_ONCE));
    }
    if (turn !== latest) return;
    byId("pair-tests").replaceChildren(...tests);
    byId("pair-items").replaceChildren(...rows);
    fitTables();
  }
  watch(["metric", "category", "a", "b"], () => compare(DIFFERENCES_AT_ONCE));
}
