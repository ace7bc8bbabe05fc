// Zones and lines: shown on the picture, drawn by clicks, and saved as a rule file.
const zones = new Map(Object.entries(data.zones));
let drawing = null;

function drawZones(pen) {
  const [[left, top], scale] = pictureFrame();
  for (const [name, corners] of [...zones, ...(drawing?.corners.length ? [[drawing.name, drawing.corners]] : [])]) {
    const points = corners.map(([x, y]) => [left + x * scale * data.width, top + y * scale * data.height]);
    const isChosen = name === selected?.zone || corners === drawing?.corners;
    Object.assign(pen, { globalAlpha: 1, lineWidth: isChosen ? 3 : 1.5, strokeStyle: WHITE, fillStyle: isChosen ? "#ffffff40" : "#ffffff18" });
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.closePath();
    pen.fill();
    pen.stroke();
    for (const [x, y] of corners === drawing?.corners ? points : []) pen.strokeRect(x - 2, y - 2, 4, 4);
    placeTag(pen, name, [...points[0], ...points[0]], WHITE);
  }
}

function startDrawing(isLine) {
  const kind = isLine ? "line" : "zone";
  let name = byId("zone-name").value.trim(), number = 0;
  while (!name || (number && zones.has(name))) name = `${kind} ${++number}`;
  drawing = { name, isLine, corners: [] };
  setPlaying(false);
  showZones();
}

function addCorner(x, y) {
  const [[left, top], scale] = pictureFrame(), share = (value) => +clamp(value, 0, 1).toFixed(3);
  const corner = [share((x - left) / scale / data.width), share((y - top) / scale / data.height)];
  if (`${corner}` !== `${drawing.corners.at(-1)}`) drawing.corners.push(corner);
  drawing.isLine && drawing.corners.length === 2 ? endDrawing() : draw();
}

function endDrawing() {
  if (drawing?.corners.length >= (drawing?.isLine ? 2 : 3)) zones.set(drawing.name, drawing.corners);
  drawing = null;
  byId("zone-name").value = "";
  showZones();
}

function showZones() {
  const list = byId("zone-list");
  byId("zone-done").hidden = !drawing || drawing.isLine;
  byId("save-zones").disabled = !zones.size;
  byId("boxes").style.cursor = drawing ? "crosshair" : "";
  byId("zone-help").textContent = drawing?.isLine ? "Click both ends on the picture, where feet cross it."
    : drawing ? "Click its corners on the ground, and then Done."
    : zones.size ? "Use the saved file: i2v infer VIDEO --rules zones.yaml" : "There are no zones yet. Draw one on the picture.";
  list.replaceChildren();
  for (const name of zones.keys()) {
    add(add(list, "li", `${name} `), "button", "Remove", { "aria-label": `Remove ${name}` }).onclick = () => (zones.delete(name), showZones());
  }
  draw();
}

byId("draw-zone").onclick = () => startDrawing(false);
byId("draw-line").onclick = () => startDrawing(true);
byId("zone-done").onclick = byId("boxes").ondblclick = endDrawing;
byId("save-zones").onclick = () => {
  const lines = [...zones].map(([name, corners]) => `  ${JSON.stringify(name)}: ${JSON.stringify(corners).replaceAll(",", ", ")}\n`);
  const href = URL.createObjectURL(new Blob(["version: 1\nzones:\n", ...lines]));
  Object.assign(document.createElement("a"), { href, download: "zones.yaml" }).click();
};
