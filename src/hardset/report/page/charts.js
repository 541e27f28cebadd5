// Draws each chart with Plotly, when it first comes near the screen.
"use strict";

const MARKERS = ["circle", "diamond", "square", "triangle-up", "triangle-down", "cross"];
const ROW_HEIGHT = 27.7;
const LABEL_LENGTH = 28;
const PATIENCE = 2500;

// Plotly reads tags in labels.
const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const shortened = (text) => plain([...text].length > LABEL_LENGTH ? [...text].slice(0, LABEL_LENGTH).join("") + "…" : text);
const look = (place) => ({ color: "#" + settings.colours[place % settings.colours.length], symbol: MARKERS[place % MARKERS.length] });
const ticks = (labels, first = 0) => ({ tickvals: labels.map((_, place) => first + place), ticktext: labels.map(shortened) });

function rowsChart(chart) {
  const y = chart.labels.map((_, place) => place);
  const traces = chart.series.map((series, place) => {
    const marker = { ...look(place), size: 8 };
    const reach = (ends) => ends.map((end, row) => (end === null ? null : Math.abs(end - series.values[row])));
    const trace = { x: series.values, y, name: plain(series.name), hovertext: chart.labels.map(plain), hoverinfo: "x+text" };
    if (chart.kind === "bars") return { ...trace, type: "bar", orientation: "h", marker: { color: marker.color } };
    const error_x = { array: reach(series.high), arrayminus: reach(series.low), color: marker.color, width: 0, visible: series.low.length > 0 };
    return { ...trace, mode: "markers", marker, error_x };
  });
  const names = ticks(chart.labels);
  chart.notes.forEach((note, place) => (names.ticktext[place] += ` (${plain(note)})`));
  return [traces, {
    xaxis: { title: { text: plain(chart.axis) }, zeroline: chart.zero, zerolinewidth: 1.5, rangemode: chart.zero ? "tozero" : "normal", showline: true },
    yaxis: { ...names, range: [y.length - 0.5, -0.5], showgrid: false, zeroline: false },
    showlegend: traces.length > 1,
  }];
}

function ranksChart(chart) {
  let coloured = 0;
  const traces = chart.series.map((series) => {
    const marker = series.muted ? { color: "#" + settings.muted, size: 5 } : { ...look(coloured++), size: 8 };
    const line = { color: marker.color, width: series.muted ? 1.2 : 2.2 };
    return { y: series.values, mode: "lines+markers", marker, line, zorder: +!series.muted, hovertext: plain(series.name), hoverinfo: "y+text" };
  });
  const names = ticks(chart.series.map((series) => series.name), 1);
  names.ticktext = names.ticktext.map((name, place) => (chart.series[place].muted ? name : `<b>${name}</b>`) + ` ${chart.series[place].values[0]}`);
  return [traces, {
    xaxis: { ...ticks(chart.labels), range: [-0.15, chart.labels.length - 0.55], zeroline: false, ticklabeloverflow: "allow" },
    yaxis: { ...names, range: [traces.length + 0.5, 0.5], showgrid: false },
    showlegend: false,
  }];
}

function draw(plot) {
  if (plot.layout) return plot.querySelector("svg").clientWidth !== plot.clientWidth && Plotly.Plots.resize(plot);
  const chart = JSON.parse(plot.dataset.chart);
  const [traces, layout] = (chart.kind === "ranks" ? ranksChart : rowsChart)(chart);
  for (const axis of [layout.xaxis, layout.yaxis]) Object.assign(axis, { automargin: true, fixedrange: true, gridcolor: "#e6e8eb" });
  return Plotly.newPlot(plot, traces, {
    ...layout,
    margin: { l: 10, r: 10, t: 30, b: 46, pad: 4 },
    font: { family: getComputedStyle(plot).fontFamily, size: 12, color: "#1c2128" },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hovermode: "closest",
  }, {
    responsive: true, displaylogo: false, modeBarButtons: [["toImage"]], toImageButtonOptions: { format: "svg", filename: "chart" },
  });
}

for (const plot of document.querySelectorAll(".plot")) {
  // The room is kept from the start, so that the page does not jump as charts appear.
  const chart = JSON.parse(plot.dataset.chart);
  plot.style.height = Math.max((chart.kind === "ranks" ? chart.series : chart.labels).length, 4) * ROW_HEIGHT + 76 + "px";
}

/** Plotly blocks the page while it starts, so it waits for a chart to be in view, or for some milliseconds. */
async function startCharts() {
  await new Promise((wanted) => {
    const lookout = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && wanted(),
      { rootMargin: "0px 0px -50% 0px" }, // the first chart often shows low on the first screen
    );
    document.querySelectorAll(".plot").forEach((plot) => lookout.observe(plot));
    setTimeout(wanted, PATIENCE);
  });
  document.body.append(element("script", { textContent: byId("plotly").textContent }));
  const watcher = new IntersectionObserver(
    (entries) => entries.forEach((entry) => entry.isIntersecting && entry.target.offsetParent && draw(entry.target)),
    { rootMargin: "600px" },
  );
  document.querySelectorAll(".plot").forEach((plot) => watcher.observe(plot));
  // A full-page screenshot or a print shows charts that never came near the screen.
  const undrawn = () => [...document.querySelectorAll(".block:not([hidden]) .plot")].filter((plot) => !plot.layout);
  const drawNext = () => setTimeout(() => undrawn().slice(0, 1).forEach((plot) => draw(plot).then(drawNext)), 250);
  drawNext();
  onChoice(drawNext);
  addEventListener("beforeprint", () => undrawn().forEach(draw));
}
