"use strict";
// Labels come from users' files, so they only ever reach the page through textContent or a canvas.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const ROW_HEIGHT = 24, MAX_LANES = 10, LANE_TITLE_WIDTH = 110, MAX_EDGES = 12, HIDDEN = -32768;
const [firstSecond, lastSecond] = data.span;
const objects = new Map(data.objects.map((object) => [object.id, object]));
const video = byId("video");
let shown = [], lanes = [], selected = null, zoom = [firstSecond, lastSecond];
let now = firstSecond, playing = false, hasVideo = false, lastTick = 0, drawnGraph = null;
let timelinePicture = null;

const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const colour = (id) => `hsl(${((id * 0.618) % 1) * 360} 100% 68%)`;
const nameOf = (id) => `${objects.get(id).label} ${id}`;
const clock = (s) => `${Math.floor(s / 60)}:${(s % 60).toFixed(1).padStart(4, "0")}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const target = (r) => [r.object === null ? "" : nameOf(r.object), r.zone].filter(Boolean).join(" in ");
const words = (r) => `${nameOf(r.subject)} ${r.predicate} ${target(r)}`.trim();
const startOf = (frame) => (data.timestamps ? data.timestamps[frame] : frame / data.fps);

function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

function frameAt(seconds) {
  let low = 0, high = data.frames - 1;
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (startOf(middle) <= seconds + 0.001) low = middle; else high = middle - 1;
  }
  return low;
}

function boxAt(object, frame) {
  if (frame < object.frames[0] || frame >= object.frames[1]) return null;
  object.numbers ??= new Int16Array(bytes(object.boxes).buffer);
  const at = 4 * (frame - object.frames[0]);
  return object.numbers[at] === HIDDEN ? null : [...object.numbers.subarray(at, at + 4)];
}

function context(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.max(width * devicePixelRatio, 1);
  canvas.height = Math.max(height * devicePixelRatio, 1);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return [pen, width, height];
}

// The video and its boxes.

function drawBoxes() {
  const [pen, width, height] = context(byId("boxes"));
  const scale = Math.min(width / data.width, height / data.height), frame = frameAt(now);
  const origin = [(width - scale * data.width) / 2, (height - scale * data.height) / 2];
  const chosen = selected && holds(selected) ? [selected.subject, selected.object] : null;
  for (const object of data.objects) {
    const box = boxAt(object, frame);
    if (!box) continue;
    const [x1, y1, x2, y2] = box.map((value, n) => origin[n % 2] + value * scale);
    const isChosen = chosen?.includes(object.id), name = nameOf(object.id);
    pen.globalAlpha = chosen && !isChosen ? 0.35 : 1;
    pen.lineWidth = isChosen ? 3 : 1.5;
    pen.strokeStyle = pen.fillStyle = colour(object.id);
    pen.strokeRect(x1, y1, x2 - x1, y2 - y1);
    const top = Math.max(y1 - 15, 0);
    pen.fillRect(x1, top, pen.measureText(name).width + 6, 15);
    pen.fillStyle = "#000";
    pen.fillText(name, x1 + 3, top + 11);
  }
}

function seek(seconds) {
  now = clamp(seconds, firstSecond, Math.max(lastSecond - 0.002, firstSecond));
  if (hasVideo) video.currentTime = now - data.offset + 0.001;
  draw();
}

function setPlaying(wanted) {
  if (wanted && now > lastSecond - 0.1) seek(firstSecond);
  if (wanted && !playing) requestAnimationFrame((time) => tick((lastTick = time)));
  playing = wanted;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (hasVideo) playing ? video.play().catch(() => {}) : video.pause();
}

function tick(time) {
  if (!playing) return;
  now = hasVideo ? video.currentTime + data.offset : now + (time - lastTick) / 1000;
  lastTick = time;
  if (now >= lastSecond || (hasVideo && video.ended)) {
    now = Math.min(now, lastSecond - 0.002);
    setPlaying(false);
  }
  draw();
  requestAnimationFrame(tick);
}

// The scene graph of the moment.

const holds = (r) => r.seconds[0] <= now + 0.001 && now < r.seconds[1];

function drawGraph() {
  const rank = (r) => (r === selected ? 2 : r.score);
  const current = shown.filter(holds).sort((a, b) => rank(b) - rank(a));
  const edges = current.slice(0, MAX_EDGES);
  const key = `${current.length} ${selected?.number} ${edges.map((r) => r.number)}`;
  if (key === drawnGraph) return;
  drawnGraph = key;
  const svg = byId("graph"), pairs = new Map(), nodes = new Map();
  svg.replaceChildren();
  for (const r of edges) {
    const ends = [r.subject, r.object ?? r.zone ?? r.subject], pair = JSON.stringify([...ends].sort());
    pairs.set(pair, [...(pairs.get(pair) ?? []), { r, ends }]);
    for (const end of ends) nodes.set(end, null);
  }
  [...nodes.keys()].forEach((node, n) => {
    const angle = Math.PI + (2 * Math.PI * n) / nodes.size;
    nodes.set(node, [220 + 165 * Math.cos(angle), 140 + 112 * Math.sin(angle)]);
  });
  for (const group of pairs.values()) {
    group.forEach(({ r, ends }, n) => drawEdge(svg, r, ends.map((end) => nodes.get(end)), n));
  }
  for (const [node, [x, y]] of nodes) {
    const isZone = typeof node === "string";
    add(svg, "circle", "", { cx: x, cy: y, r: 9, fill: isZone ? "#9aa4b2" : colour(node) });
    add(svg, "text", isZone ? node : nameOf(node), { x, y: y < 139 ? y - 14 : y + 24 });
  }
  const more = current.length - edges.length;
  const remark = more ? `and ${more} less sure` : edges.length ? "" : "No relation holds now.";
  add(svg, "text", remark, { x: more ? 380 : 220, y: more ? 294 : 150 });
}

function drawEdge(svg, r, [[x1, y1], [x2, y2]], line) {
  const edge = add(svg, "g", "", { class: "edge" });
  const stroke = r === selected ? "#fff" : "#66748a", angle = Math.atan2(y2 - y1, x2 - x1);
  add(edge, "line", "", { x1, y1, x2, y2, stroke, "stroke-width": r === selected ? 2.5 : 1.5 });
  if (!r.symmetric && (x1 !== x2 || y1 !== y2)) {
    const transform = `translate(${x2} ${y2}) rotate(${(angle * 180) / Math.PI})`;
    add(edge, "path", "", { d: "M-10 0l-11 -5v10z", fill: stroke, transform });
  }
  const place = { x: 0.58 * x1 + 0.42 * x2, y: 0.58 * y1 + 0.42 * y2 - 4 + 14 * line };
  add(edge, "text", r.predicate, place);
  edge.onclick = () => select(r);
}

// The timeline. Its bars are drawn once for each filter and zoom; only the playhead moves.

const toX = (s, width) => LANE_TITLE_WIDTH + ((s - zoom[0]) / (zoom[1] - zoom[0] || 1)) * (width - LANE_TITLE_WIDTH);

function layLanes() {
  const groups = new Map();
  for (const r of shown) (groups.get(r.predicate) ?? groups.set(r.predicate, []).get(r.predicate)).push(r);
  const ranked = [...groups].sort((a, b) => b[1].length - a[1].length);
  if (ranked.length > MAX_LANES) {
    const rest = ranked.splice(MAX_LANES - 1).flatMap(([, members]) => members);
    ranked.push(["(others)", rest.sort((a, b) => a.number - b.number)]);
  }
  lanes = ranked.map(([title, members]) => {
    const busyUntil = [];
    for (const r of members) {
      const free = busyUntil.findIndex((end) => end <= r.seconds[0]);
      r.level = free >= 0 ? free : busyUntil.length < 8 ? busyUntil.length : r.number % 8;
      busyUntil[r.level] = Math.max(r.seconds[1], busyUntil[r.level] ?? 0);
    }
    return { title, members, levels: busyUntil.length };
  });
}

function paintLanes(width, height) {
  timelinePicture = document.createElement("canvas");
  const [pen] = context(timelinePicture, width, height), laneHeight = Math.min((height - 18) / lanes.length, 60);
  lanes.forEach(({ title, members, levels }, n) => {
    const top = 18 + n * laneHeight, barHeight = (laneHeight - 3) / levels;
    for (const r of members) {
      const [left, right] = r.seconds.map((s) => toX(s, width));
      r.bar = [left, top + r.level * barHeight, Math.max(right - left, 2), Math.max(barHeight - 1, 1)];
      pen.fillStyle = colour(r.subject);
      if (right >= 0 && left <= width) pen.fillRect(...r.bar);
    }
    pen.clearRect(0, top, LANE_TITLE_WIDTH, laneHeight);
    pen.fillStyle = "#e6e9ee";
    pen.fillText(title, 8, top + laneHeight / 2 + 3, LANE_TITLE_WIDTH - 14);
  });
  pen.fillStyle = "#9aa4b2";
  for (let n = 0; n < 8; n++) {
    const seconds = zoom[0] + ((zoom[1] - zoom[0]) * n) / 8;
    pen.fillText(clock(seconds), toX(seconds, width), 13);
  }
}

function drawTimeline() {
  if (now < zoom[0] || now > zoom[1]) zoomAround(now, 1, 0.2);
  const [pen, width, height] = context(byId("timeline"));
  if (!timelinePicture) paintLanes(width, height);
  pen.drawImage(timelinePicture, 0, 0, width, height);
  pen.strokeStyle = pen.fillStyle = "#fff";
  pen.lineWidth = 2;
  if (selected) pen.strokeRect(...selected.bar);
  pen.fillRect(toX(now, width) - 1, 0, 2, height);
}

function zoomAround(seconds, factor, share = (seconds - zoom[0]) / (zoom[1] - zoom[0] || 1)) {
  const length = Math.min(Math.max((zoom[1] - zoom[0]) * factor, 1), lastSecond - firstSecond);
  const start = clamp(seconds - share * length, firstSecond, lastSecond - length);
  zoom = [start, start + length];
  timelinePicture = null;
}

byId("timeline").onclick = ({ offsetX: x, offsetY: y, target: canvas }) => {
  if (x < LANE_TITLE_WIDTH) return;
  const hit = shown.findLast(({ bar: [left, top, width, height] }) =>
    x >= left - 1 && x <= left + width + 1 && y >= top && y <= top + height + 1);
  const share = (x - LANE_TITLE_WIDTH) / (canvas.clientWidth - LANE_TITLE_WIDTH);
  hit ? select(hit) : seek(zoom[0] + share * (zoom[1] - zoom[0]));
};
byId("timeline").onwheel = (event) => {
  event.preventDefault();
  zoomAround(now, event.deltaY < 0 ? 0.7 : 1 / 0.7);
  draw();
};

// The list holds only the rows that are in sight.

function drawList() {
  const list = byId("list"), rows = byId("rows");
  rows.style.height = `${shown.length * ROW_HEIGHT}px`;
  rows.replaceChildren();
  const first = Math.floor(list.scrollTop / ROW_HEIGHT);
  shown.slice(first, first + list.clientHeight / ROW_HEIGHT + 2).forEach((r, n) => {
    const row = add(rows, "div", "", { class: "row", role: "option", id: `r${r.number}`, "aria-selected": r === selected });
    row.style.top = `${(first + n) * ROW_HEIGHT}px`;
    add(row, "span", clock(r.seconds[0]), { class: "dim" });
    add(row, "span", words(r), { class: "words" });
    add(row, "span", r.score.toFixed(2), { class: "dim" });
    row.onclick = () => select(r);
  });
  list.setAttribute("aria-activedescendant", selected ? `r${selected.number}` : "");
}

function select(r) {
  selected = r;
  const steps = byId("steps"), list = byId("list");
  steps.replaceChildren();
  if (r) {
    const [start, end] = r.seconds, top = shown.indexOf(r) * ROW_HEIGHT;
    add(steps, "strong", words(r));
    add(steps, "div", `${clock(start)} to ${clock(end)}, score ${r.score.toFixed(2)}${r.rule ? `, rule “${r.rule}”` : ""}`, { class: "dim" });
    for (const [fact, from, to, score] of r.steps) {
      const step = add(steps, "button", `${fact}: ${score.toFixed(2)}`, { class: "step" });
      const percent = (seconds) => `${(100 * seconds) / (end - start)}%`;
      Object.assign(add(step, "span", "", { class: "bar" }).style, { marginLeft: percent(from - start), width: percent(to - from) });
      step.onclick = () => seek(from);
    }
    list.scrollTop = clamp(list.scrollTop, top + ROW_HEIGHT - list.clientHeight, top);
  }
  drawList();
  r ? seek(r.seconds[0]) : draw();
}

function selectNext(step) {
  const ahead = shown.findIndex((r) => r.seconds[0] >= now - 0.001);
  const index = selected ? shown.indexOf(selected) + step : ahead < 0 ? shown.length - 1 : ahead;
  if (shown.length) select(shown[clamp(index, 0, shown.length - 1)]);
}

function filter() {
  const [label, predicate, least] = ["label", "predicate", "score"].map((id) => byId(id).value);
  shown = data.relations.filter((r) => r.score >= +least && (!predicate || r.predicate === predicate)
    && (!label || [r.subject, r.object].some((id) => objects.get(id)?.label === label)));
  byId("least").textContent = (+least).toFixed(2);
  byId("count").textContent = `${shown.length} of ${data.relations.length} relations`;
  layLanes();
  timelinePicture = null;
  if (selected && !shown.includes(selected)) select(null);
  drawList();
  draw();
}

function draw() {
  byId("seek").value = now;
  byId("time").textContent = `${clock(now)} / ${clock(lastSecond)}`;
  drawBoxes();
  drawGraph();
  drawTimeline();
}

const stepFrames = (count) => seek(startOf(clamp(frameAt(now) + count, 0, data.frames - 1)));
const zoomBy = (factor) => (zoomAround(now, factor), draw());
const keys = {
  " ": () => setPlaying(!playing),
  ArrowLeft: () => seek(now - 1), ArrowRight: () => seek(now + 1),
  ",": () => stepFrames(-1), ".": () => stepFrames(1),
  ArrowUp: () => selectNext(-1), ArrowDown: () => selectNext(1),
  Home: () => seek(firstSecond), End: () => seek(lastSecond),
  "+": () => zoomBy(0.5), "=": () => zoomBy(0.5), "-": () => zoomBy(2),
  "/": () => byId("label").focus(),
  Escape: () => (select(null), byId("list").focus()),
};
document.onkeydown = (event) => {
  const ownsKey = event.target.matches("select, #score") || (event.key === " " && event.target.matches("button"));
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
  if (ownsKey && event.key !== "Escape") return;
  event.preventDefault();
  keys[event.key]();
};

document.title = byId("name").textContent = data.name;
data.relations.forEach((r, number) => (r.number = number));
const choices = { label: data.objects.map((o) => o.label), predicate: data.relations.map((r) => r.predicate) };
for (const [id, values] of Object.entries(choices)) {
  for (const value of [...new Set(values)].sort()) add(byId(id), "option", value, { value });
}
for (const id of ["label", "predicate", "score"]) byId(id).oninput = filter;
Object.assign(byId("seek"), { min: firstSecond, max: lastSecond, oninput: (event) => seek(+event.target.value) });
byId("play").onclick = byId("stage").onclick = () => setPlaying(!playing);
byId("list").onscroll = drawList;
window.onresize = filter;
video.onloadedmetadata = () => ((hasVideo = true), seek(now), setPlaying(playing));
video.onerror = () => {
  hasVideo = false;
  Object.assign(byId("notice"), { hidden: false, textContent: "The video does not open. Keep it where it was when this page was made." });
};
video.muted = !data.sound;
if (data.embedded || data.link) video.src = data.link ?? URL.createObjectURL(new Blob([bytes(data.embedded)]));
filter();
