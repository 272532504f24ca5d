function applyBudget() {
  const repaint = state.onlyBudget || byId("only-budget").checked;
  state.budget = byId("budget").valueAsNumber;
  state.onlyBudget = byId("only-budget").checked;
  fillBudget();
  drawBudget();
  if (repaint) {
    paintMap();
    drawTable();
  }
}

function applyTheme() {
  readTheme();
  drawLegend();
  drawDetails();
  drawTable(table.shown);
  paintMap();
}

readTheme();
sortBy(columns[0]);
state.chosen = table.sorted[0];
applyTheme();
applyBudget();
new ResizeObserver(layOutMap).observe(canvas);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", applyTheme);
byId("budget").addEventListener("input", applyBudget);
byId("only-budget").addEventListener("change", applyBudget);
