// What reading a share of the lines yields: as it turned out in the past, or else as expected.
function expectedCurve(order) {
  let next = 0, read = 0, met = 0;
  return Array.from({ length: 101 }, (_, share) => {
    const budget = (totalCost * share) / 100;
    for (; next < order.length && read + order[next].cost <= budget; next++) {
      read += order[next].cost;
      met += order[next].expected;
    }
    const part = next < order.length ? (order[next].expected * (budget - read)) / order[next].cost : 0;
    return (met + part) / totalExpected;
  });
}

const tested = Object.keys(curves).length > 0;
const plotted = tested ? curves : {
  faultcast: expectedCurve(readingOrder),
  ...(sized && { "largest first": expectedCurve(items.slice().sort((a, b) => b.cost - a.cost)) }),
};
const RIVAL_STYLES = [
  ["var(--orange)", "6 3"], ["#009e73", "2 2"], ["#cc79a7", "8 2 2 2"], ["var(--quiet)", "none"],
  ["var(--ink)", "1 3"], ["#c9a400", "none"], ["var(--quiet)", "10 4"],
];
const rivals = Object.keys(plotted).filter((name) => name !== "faultcast");
const rankings = ["faultcast", ...rivals];

function strokeOf(name) {
  if (name === "faultcast") return "stroke:var(--blue);stroke-width:3";
  const [colour, dashes] = RIVAL_STYLES[rivals.indexOf(name) % RIVAL_STYLES.length];
  return `stroke:${colour};stroke-dasharray:${dashes}`;
}

function drawBudget() {
  const reading = readingOrder.filter(inBudget);
  const whole = sized ? "lines" : `${unit}s`;
  const lines = sized ? `, ${counted(sum(reading, (item) => item.cost), "line")}` : "";
  byId("budget-label").replaceChildren(
    "Read ", html("strong", {}, `${state.budget}% of the ${whole}`), `: ${counted(reading.length, unit)}${lines}.`,
  );
  const expected = percent(sum(reading, (item) => item.expected) / totalExpected);
  const heading = tested ? "In this repository's past, that budget met" : "Expected of that budget";
  const rows = rankings.map((name) => html("tr", {},
    html("td", {}, svg("svg", { "aria-hidden": true }, svg("polyline", { points: "0,5 28,5", style: strokeOf(name) })), name),
    html("td", { class: "number" }, percent(plotted[name][state.budget])),
  ));
  byId("yield").replaceChildren(
    html("p", {}, "They are expected to hold ", html("strong", {}, `${expected} of the ${found}`), "."),
    html("table", {}, html("tr", {}, html("th", { colspan: 2, class: "quiet" }, heading)), ...rows),
  );
  byId("curve-caption").textContent = tested
    ? `Share of the next year's ${found} met against ${whole} read, ranking with only what was known at past dates.`
    : `Share of the ${found} that the model expects to meet against ${whole} read. This is a forecast, not a test.`;
  drawCurve();
}

function drawCurve() {
  const x = (share) => 42 + 3.8 * share, y = (share) => 225 - 215 * share;
  const ticks = [0, 25, 50, 75, 100].flatMap((tick) => [
    svg("line", { class: "grid", x1: x(0), x2: x(100), y1: y(tick / 100), y2: y(tick / 100) }),
    svg("text", { x: x(0) - 6, y: y(tick / 100) + 4, "text-anchor": "end" }, `${tick}%`),
    svg("text", { x: x(tick), y: y(0) + 18, "text-anchor": "middle" }, `${tick}%`),
  ]);
  const lines = rankings.slice().reverse().map((name) => svg("polyline", {
    points: plotted[name].map((met, share) => `${x(share)},${y(met)}`).join(" "),
    style: strokeOf(name),
  }));
  const at = x(state.budget);
  byId("curve").replaceChildren(
    ...ticks, ...lines,
    svg("line", { class: "marker", x1: at, x2: at, y1: y(0), y2: y(1) }),
    svg("circle", { cx: at, cy: y(plotted.faultcast[state.budget]), r: 5, fill: "var(--blue)" }),
  );
}
