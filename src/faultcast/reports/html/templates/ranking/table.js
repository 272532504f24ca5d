// The sortable, searchable table. Only the rows on show are elements.
const PAGE = 50;

function nameButton(item) {
  const show = () => {
    choose(item);
    byId("details").focus();
  };
  return html("button", { type: "button", click: show }, ...breakable(item.name));
}

const columns = [
  { title: "Risk", key: "risk", first: -1, kind: "number", cell: (item) => riskBadge(item.risk) },
  { title: unit[0].toUpperCase() + unit.slice(1), key: "key", first: 1, kind: "name", cell: nameButton },
  ...(sized ? [
    { title: "Lines", key: "cost", first: -1, kind: "number", cell: (item) => count(item.lines ?? 0) },
    { title: "Reading order", key: "place", first: 1, kind: "number", cell: (item) => count(item.place) },
  ] : []),
  { title: "Why", kind: "why", cell: (item) => html("span", {}, ...withCode(item.reasons.join("; "))) },
];
const table = { sorted: items.slice(), column: null, direction: 0, shown: PAGE };

function sortBy(column) {
  const { key } = column;
  table.direction = table.column === column ? -table.direction : column.first;
  table.column = column;
  table.sorted.sort((a, b) => table.direction * ((a[key] > b[key]) - (a[key] < b[key])));
  for (const other of columns) other.heading.removeAttribute("aria-sort");
  column.heading.setAttribute("aria-sort", table.direction > 0 ? "ascending" : "descending");
  drawTable();
}

function drawTable(shown = PAGE) {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const matching = table.sorted.filter((item) => isShown(item) && words.every((word) => item.key.includes(word)));
  table.shown = shown;
  byId("ranking").tBodies[0].replaceChildren(...matching.slice(0, shown).map((item) =>
    html("tr", {}, ...columns.map(({ kind, cell }) => html("td", { class: kind }, cell(item))))));
  byId("count").textContent = matching.length < items.length ? `${count(matching.length)} of ${count(items.length)}` : count(items.length);
  byId("more").hidden = matching.length <= shown;
}

for (const column of columns) {
  const label = column.key ? html("button", { type: "button", click: () => sortBy(column) }, column.title) : column.title;
  column.heading = html("th", { scope: "col", class: column.kind }, label);
  byId("ranking").tHead.rows[0].append(column.heading);
}
byId("search").addEventListener("input", () => drawTable());
byId("more").addEventListener("click", () => drawTable(table.shown * 2));
