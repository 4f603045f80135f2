// Draws a job's rate and lag from the samples that its page carries, and again whenever those are refreshed.
"use strict";

for (const box of document.querySelectorAll("[data-chart]")) {
  const colour = (name) => () => getComputedStyle(box).getPropertyValue(name);
  const axis = { stroke: colour("--muted"), grid: { stroke: colour("--line"), width: 1 }, ticks: { show: false } };
  const size = () => ({ width: box.clientWidth, height: 170 });
  const clock = (seconds) => new Date(seconds * 1000).toISOString().slice(11, 19);
  const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
  const data = () => {
    const samples = JSON.parse(document.getElementById("figures").dataset.samples);
    return [0, Number(box.dataset.chart)].map((column) => samples.map((sample) => sample[column]));
  };
  const chart = new uPlot({
    ...size(),
    padding: [12, 32, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: (_, first, last) => (last === null ? [null, null] : [Math.min(first, last - 60), last]) },
      y: { range: (_, least, most) => [0, Math.max(1, (most ?? 0) * 1.1)] },
    },
    axes: [
      { ...axis, space: 90, size: 30, values: (_, ticks) => ticks.map(clock) },
      { ...axis, values: (_, ticks) => ticks.map(compact.format) },
    ],
    series: [{}, { stroke: colour("--accent"), fill: colour("--accent-soft"), width: 2 }],
  }, data(), box);
  window.addEventListener("resize", () => chart.setSize(size()));
  document.addEventListener("refreshed", () => chart.setData(data()));
}
