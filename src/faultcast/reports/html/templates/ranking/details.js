// The chosen file: its reasons, its riskiest functions and its fixes.
const LISTED_FIXES = 5;

function choose(item) {
  state.chosen = item;
  drawDetails();
  outlineMap();
}

function drawDetails() {
  const item = state.chosen;
  if (!item) return;
  const cut = item.name.lastIndexOf("/") + 1;
  const parts = [
    html("p", { class: "quiet" }, ...breakable(item.name.slice(0, cut))),
    html("h2", {}, ...breakable(item.name.slice(cut))),
    html("p", { class: "verdict" }, riskBadge(item.risk), sized ? ` risk, ${counted(item.lines ?? 0, "line")}` : " risk"),
  ];
  const section = (title, ...content) => parts.push(html("h3", {}, title), ...content);
  const entries = (pairs) => html("div", { class: "entries" }, ...pairs.flat().map((cell) => html("div", {}, cell)));
  if (item.reasons.length) section("Why", html("ul", {}, ...item.reasons.map((reason) => html("li", {}, ...withCode(reason)))));
  if (item.functions) {
    section("Riskiest functions", entries(item.functions.map(({ name, line, risk }) => [
      riskBadge(risk), html("span", {}, ...breakable(name), html("span", { class: "quiet" }, ` line\u00a0${line}`)),
    ])));
  }
  if (item.fixes) {
    section("Latest fixes", timeline(item.fixes), entries(item.fixes.slice(0, LISTED_FIXES).map((fix) => [
      html("span", { class: "quiet" }, fix.date), html("span", {}, `${fix.subject} `, html("code", { class: "quiet" }, fix.sha.slice(0, 7))),
    ])));
  }
  byId("details").replaceChildren(...parts);
}

function timeline(fixes) {
  const times = fixes.map((fix) => Date.parse(fix.date));
  const end = Math.max(Date.parse(date) || 0, ...times);
  const lastYear = new Date(end).getUTCFullYear();
  const firstYear = Math.min(new Date(Math.min(...times)).getUTCFullYear(), lastYear - 2);
  const start = Date.UTC(firstYear, 0);
  const x = (time) => 2 + (296 * (time - start)) / (end - start);
  const marks = [svg("line", { class: "grid", x1: 0, x2: 300, y1: 22, y2: 22 })];
  for (let year = firstYear; year <= lastYear; year += Math.ceil((lastYear - firstYear + 1) / 5)) {
    const at = x(Date.UTC(year, 0));
    if (at < 270) marks.push(svg("line", { class: "grid", x1: at, x2: at, y1: 22, y2: 38 }), svg("text", { x: at + 3, y: 36 }, year));
  }
  fixes.forEach((fix, i) => marks.push(
    svg("line", { class: "fix", x1: x(times[i]), x2: x(times[i]), y1: 4, y2: 22 }, svg("title", {}, `${fix.date} ${fix.subject}`)),
  ));
  return svg("svg", { viewBox: "0 0 300 44", role: "img", "aria-label": `The latest ${fixes.length}, since ${fixes.at(-1).date}` }, ...marks);
}
