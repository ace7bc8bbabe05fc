// The scene graph of the moment. It is drawn in screen pixels, so that its text keeps its size.
const MAX_EDGES = 12, MAX_LETTERS = 22;
let drawnGraph = null;

function addLabel(parent, text, x, y, width) {
  const cut = text.length > MAX_LETTERS ? `${text.slice(0, MAX_LETTERS - 1)}…` : text;
  const label = add(parent, "text", cut, { y }), half = label.getComputedTextLength() / 2 + 2;
  label.setAttribute("x", clamp(x, half, width - half));
  if (cut !== text) add(label, "title", text);
}

function drawGraph() {
  const svg = byId("graph"), { clientWidth: width, clientHeight: height } = svg;
  const rank = (r) => (r === selected ? 2 : r.score);
  const current = shown.filter(holds).sort((a, b) => rank(b) - rank(a)), edges = current.slice(0, MAX_EDGES);
  const key = `${current.length} ${selected?.number} ${edges.map((r) => r.number)} ${width} ${height}`;
  if (key === drawnGraph) return;
  drawnGraph = key;
  svg.replaceChildren();
  const endsOf = (r) => [r.subject, r.object ?? r.zone ?? r.subject], ids = [...new Set(edges.flatMap(endsOf))];
  const places = new Map(ids.map((id, n) => {
    const angle = Math.PI + (2 * Math.PI * n) / ids.length;
    return [id, [width / 2 + (width / 2 - 50) * Math.cos(angle), height / 2 + (height / 2 - 30) * Math.sin(angle)]];
  }));
  // Labels come last, so that no node covers one.
  const [lines, nodes, labels] = [0, 1, 2].map(() => add(svg, "g")), stacked = new Map();
  for (const [id, [x, y]] of places) {
    const isZone = typeof id === "string", node = add(nodes, "g", "", { class: "node" });
    add(node, "circle", "", { cx: x, cy: y, r: 8, fill: isZone ? DIM : colour(id) });
    addLabel(node, isZone ? id : nameOf(id), x, y <= height / 2 + 1 ? y - 12 : y + 22, width);
    if (!isZone) node.onclick = () => follow(id);
  }
  for (const r of edges) {
    const [[x1, y1], [x2, y2]] = endsOf(r).map((id) => places.get(id)), isAlone = x1 === x2 && y1 === y2;
    const stroke = r === selected ? WHITE : "#66748a", pair = `${endsOf(r).sort()}`, line = stacked.get(pair) ?? 0;
    const transform = `translate(${x2} ${y2}) rotate(${(Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI})`;
    add(lines, "line", "", { x1, y1, x2, y2, stroke, "stroke-width": r === selected ? 2.5 : 1.5 });
    if (!r.symmetric && !isAlone) add(lines, "path", "", { d: "M-9 0l-11 -5v10z", fill: stroke, transform });
    const edge = add(labels, "g", "", { class: "edge" }), inward = y1 <= height / 2 + 1 ? 1 : -1;
    const y = isAlone ? y1 + 4 + inward * (17 + 13 * line) : 0.58 * y1 + 0.42 * y2 - 4 + 13 * line;
    addLabel(edge, r.predicate, 0.58 * x1 + 0.42 * x2, y, width);
    stacked.set(pair, line + 1);
    edge.onclick = () => select(r);
  }
  const more = current.length - edges.length;
  if (more) add(svg, "text", `and ${more} less sure`, { x: width - 55, y: height - 4 });
  if (!edges.length) add(svg, "text", "No relation holds now.", { x: width / 2, y: height / 2 });
}
