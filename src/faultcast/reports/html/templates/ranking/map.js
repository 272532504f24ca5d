// The zoomable map. It is painted once off screen, so that pointing repaints only outlines.
const HEADING = 19;
const canvas = byId("map");
const backdrop = document.createElement("canvas");
const map = { folder: folderTree(), boxes: [], top: [], pointed: null };

function layOutMap() {
  map.top = squarify(map.folder.children, 0, 0, canvas.clientWidth, canvas.clientHeight);
  map.boxes = map.top.slice();
  for (const box of map.boxes) {
    if (!box.node.children || box.width < 3 || box.height < 3) continue;
    // A folder that all but fills a titled parent, as src often does, needs no title too.
    const fills = box.node.parent !== map.folder && box.node.cost > 0.9 * box.node.parent.cost;
    box.titled = !fills && box.width > 64 && box.height > 60;
    const [side, top] = box.titled ? [4, HEADING] : [0.5, 0.5];
    box.opened = true;
    const inner = squarify(box.node.children, box.x + side, box.y + top, box.width - 2 * side, box.height - top - side);
    for (const child of inner) map.boxes.push(child);
  }
  const trail = [];
  for (let node = map.folder; node; node = node.parent) {
    trail.unshift(html("button", { type: "button", click: () => zoom(node) }, node.label));
  }
  byId("trail").replaceChildren(...trail);
  paintMap();
}

function paintMap() {
  for (const surface of [canvas, backdrop]) {
    surface.width = Math.max(canvas.clientWidth * devicePixelRatio, 1);
    surface.height = Math.max(canvas.clientHeight * devicePixelRatio, 1);
  }
  const pen = backdrop.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const box of map.boxes) {
    const { node, x, y, width, height } = box;
    pen.globalAlpha = node.item && !isShown(node.item) ? 0.15 : 1;
    if (box.titled) {
      pen.strokeStyle = theme.rule;
      pen.strokeRect(Math.round(x) + 1.5, Math.round(y) + 1.5, Math.round(width) - 4, Math.round(height) - 4);
      writeLabel(pen, { node, x: x + 2, y, width: width - 4 }, "600 11px system-ui, sans-serif", theme.ink, 14);
    }
    if (box.opened) continue;
    const gap = Math.min(width, height) > 4 ? 1 : 0;
    pen.fillStyle = shade(node.risk).fill;
    pen.fillRect(x, y, width - gap, height - gap);
    if (width > 40 && height > 18) writeLabel(pen, box, "11px system-ui, sans-serif", shade(node.risk).ink, 14);
  }
  outlineMap();
}

function writeLabel(pen, { node, x, y, width }, font, ink, baseline) {
  pen.font = font;
  pen.fillStyle = ink;
  const fitting = Math.floor((node.label.length * (width - 9)) / pen.measureText(node.label).width);
  const text = fitting >= node.label.length ? node.label : `${node.label.slice(0, Math.max(fitting - 2, 1))}…`;
  pen.fillText(text, x + 4, y + baseline, width - 7);
}

function outlineMap() {
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.drawImage(backdrop, 0, 0);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineWidth = 2;
  const chosen = map.boxes.find((box) => box.node.item && box.node.item === state.chosen);
  for (const [box, colour] of [[chosen, theme.blue], [map.pointed, theme.ink]]) {
    pen.strokeStyle = colour;
    if (box) pen.strokeRect(box.x + 1, box.y + 1, box.width - 2.5, box.height - 2.5);
  }
}

function point(box) {
  if (box === map.pointed) return;
  map.pointed = box;
  const node = box?.node;
  const lines = node && sized ? `, ${counted(node.cost, "line")}` : "";
  byId("pointed").textContent = !node ? ""
    : node.item ? `${node.item.name}: ${percent(node.risk)}${lines}`
    : `${node.label}: ${counted(node.size, unit)}${lines}, highest risk ${percent(node.risk)}`;
  outlineMap();
}

function zoom(folder) {
  const from = map.folder;
  map.folder = folder;
  layOutMap();
  point(map.top.find((box) => box.node === from) ?? null);
  canvas.focus({ preventScroll: true });
}

// A file that is too small to aim at is reached by zooming in on its folder first.
function enter(box) {
  if (!box) return;
  const { node } = box;
  if (node.children) zoom(node);
  else if (node.parent !== map.folder && Math.min(box.width, box.height) < 24) zoom(node.parent);
  if (node.item) choose(node.item);
}

const boxAt = ({ offsetX, offsetY }) => map.boxes.findLast(
  ({ x, y, width, height }) => offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height,
) ?? null;

canvas.addEventListener("pointermove", (event) => point(boxAt(event)));
canvas.addEventListener("pointerleave", () => point(null));
canvas.addEventListener("click", (event) => enter(boxAt(event)));
canvas.addEventListener("keydown", (event) => {
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  const at = map.top.indexOf(map.pointed);
  if (step) point(map.top.at(at < 0 ? 0 : (at + step) % map.top.length) ?? null);
  else if (event.key === "Enter" || event.key === " ") enter(map.pointed);
  else if (event.key === "Escape" && map.folder.parent) zoom(map.folder.parent);
  else return;
  event.preventDefault();
});

function drawLegend() {
  const steps = [0, 0.1, 0.25, 0.5, 0.75, 1];
  byId("legend").replaceChildren(...steps.map((risk) => html("span", { style: `border-color:${shade(risk).fill}` }, percent(risk))));
  byId("map-meaning").textContent = sized ? "Area is lines, colour is risk." : "Colour is risk.";
}
