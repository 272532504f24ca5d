// A marked row stays in its place, so that a slip can be seen and undone.
const rows = every("#marking tbody tr");
const box = (row) => one("[type=checkbox]", row);
const note = (row) => one("[type=text]", row);
const selected = () => rows.filter((row) => box(row).checked);
const marked = [];
let current;
// In turn, so that a quick second key carries the version that the first produced.
let pending = Promise.resolve();

function moveTo(row, { focus = true } = {}) {
  if (!row) return;
  current?.classList.remove("here");
  (current = row).classList.add("here");
  if (focus) row.focus();
}

function showSelection() {
  const count = selected().length;
  one("#chosen").textContent = `${count || "None"} selected`;
  for (const button of every("[data-bulk]")) button.disabled = !count;
}

function addTo(id, change) {
  const counter = one(`#${id}`);
  const count = Number(counter.textContent.replaceAll(",", "")) + change;
  counter.textContent = count.toLocaleString("en");
}

function show(row, module) {
  addTo("queued", module.queued - ("queued" in row.dataset));
  if (row.dataset.result) addTo(row.dataset.result, -1);
  if (module.result) addTo(module.result, 1);
  row.toggleAttribute("data-queued", module.queued);
  Object.assign(row.dataset, { version: module.version, result: module.result ?? "" });
  Object.assign(one(".state", row), { textContent: module.state, className: `state ${module.state}` });
  one(".tester", row).textContent = module.result ? module.tester : "";
  note(row).title = module.note ?? "";
  box(row).checked = false;
}

const recorded = (row) => ({ result: row.dataset.result || null, note: note(row).title || null });

function mark(targets, result) {
  const entries = targets.map((row) => ({ result: result || null, note: result ? note(row).value : null }));
  if (result) marked.push({ targets, before: pending.then(() => targets.map(recorded)) });
  record(targets, entries);
}

// A slip may have replaced a result, so undoing it is more than clearing the row.
function restore({ targets, before }) {
  record(targets, before);
  before.then((entries) => entries.forEach((entry, place) => {
    if (entry.note) note(targets[place]).value = entry.note;
  }));
  moveTo(targets[0]);
}

function record(targets, entries) {
  const send = async () => {
    const marks = (await entries).map((entry, place) => ({
      module: Number(targets[place].dataset.id),
      version: Number(targets[place].dataset.version),
      ...entry,
    }));
    const modules = await call("POST", one("#marking").dataset.marks, { marks });
    modules.forEach((module, place) => show(targets[place], module));
    one("#all").checked = false;
    showSelection();
  };
  // A later success must not hide an earlier refusal.
  pending = pending.then(send).catch((error) => {
    for (const row of targets) row.classList.add("refused");
    return attempt(() => Promise.reject(error));
  });
}

function markAndGoOn(result) {
  if (selected().length) return mark(selected(), result);
  mark([current], result);
  moveTo(current.nextElementSibling ?? current);
}

const keys = {
  j: () => moveTo(current.nextElementSibling),
  k: () => moveTo(current.previousElementSibling),
  d: () => markAndGoOn("defective"),
  c: () => markAndGoOn("clean"),
  n: () => note(current).focus(),
  x: () => box(current).click(),
  u: () => marked.length && restore(marked.pop()),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target === note(current) && key === "Enter") {
    mark([current], current.dataset.result || "defective");
    moveTo(current.nextElementSibling ?? current);
  } else if (target === note(current) && key === "Escape") {
    current.focus();
  } else if (keys[key] && !target.matches("select, input:not([type=checkbox])")) {
    event.preventDefault();
    // Holding a key down may move, but never marks a run of modules.
    if (!event.repeat || "jk".includes(key)) keys[key]();
  }
});

for (const row of rows) {
  row.addEventListener("focusin", () => moveTo(row, { focus: false }));
  box(row).addEventListener("change", showSelection);
  for (const button of every("[data-mark]", row)) {
    button.addEventListener("click", () => mark([row], button.dataset.mark));
  }
}
for (const button of every("[data-bulk]")) {
  button.addEventListener("click", () => mark(selected(), button.dataset.bulk));
}
one("#all").addEventListener("change", ({ target }) => {
  for (const row of rows) box(row).checked = target.checked && !row.dataset.result;
  showSelection();
});
moveTo(rows[0], { focus: false });
