// The folder tree, and a squarified treemap of one folder's children.
function folderTree() {
  const folder = (label, parent) => ({ label, parent, children: [], folders: new Map(), cost: 0, risk: 0, size: 0 });
  const root = folder("all", null);
  // Class names such as org.example.Parser nest by their dots.
  const dotted = unit === "module" && !items.some((item) => /[\\/]/.test(item.name))
    && items.filter((item) => /\..*\./.test(item.name)).length > items.length / 2;
  for (const item of items) {
    const parts = item.name.split(dotted ? "." : /[\\/]/);
    let parent = root;
    for (const part of parts.slice(0, -1).filter(Boolean)) {
      if (!parent.folders.has(part)) {
        parent.folders.set(part, folder(part, parent));
        parent.children.push(parent.folders.get(part));
      }
      parent = parent.folders.get(part);
    }
    parent.children.push({ label: parts.at(-1), parent, item, cost: item.cost, risk: item.risk });
    for (let above = parent; above; above = above.parent) {
      above.cost += item.cost;
      above.risk = Math.max(above.risk, item.risk);
      above.size += 1;
    }
  }
  for (const pending = [root]; pending.length; ) {
    const node = pending.pop();
    // A folder that holds only a folder is one step, as in src/main/java.
    while (node.children.length === 1 && node.children[0].children) {
      const [only] = node.children;
      node.label = node === root && node.label === "all" ? only.label : `${node.label}${dotted ? "." : "/"}${only.label}`;
      node.children = only.children;
    }
    node.children.sort((a, b) => b.cost - a.cost);
    for (const child of node.children) {
      child.parent = node;
      if (child.children) pending.push(child);
    }
  }
  return root;
}

// Bruls, Huizing and van Wijk, "Squarified Treemaps". The nodes come largest first.
function squarify(nodes, x, y, width, height) {
  const boxes = [];
  let left = sum(nodes, (node) => node.cost);
  for (let start = 0; start < nodes.length; ) {
    const side = Math.min(width, height);
    const scale = (width * height) / left;
    let end = start, row = 0, worst = Infinity;
    for (; end < nodes.length; end++) {
      const thickness = ((row + nodes[end].cost) * scale) / side;
      const ratio = Math.max((nodes[start].cost * scale) / thickness ** 2, thickness ** 2 / (nodes[end].cost * scale));
      if (ratio > worst) break;
      worst = ratio;
      row += nodes[end].cost;
    }
    const thickness = (row * scale) / side;
    const upright = width >= height;
    for (let offset = 0; start < end; start++) {
      const node = nodes[start], length = (node.cost / row) * side;
      boxes.push(upright
        ? { node, x, y: y + offset, width: thickness, height: length }
        : { node, x: x + offset, y, width: length, height: thickness });
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
    left -= row;
  }
  return boxes;
}
