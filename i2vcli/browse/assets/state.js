"use strict";
// The data, what is chosen, and what all parts share. page.py joins the scripts into one.
// Labels come from users' files, so they only ever reach the page through textContent or a canvas.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const HIDDEN = -32768, WHITE = "#fff", DIM = "#9aa4b2";
const [firstSecond, lastSecond] = data.span;
const objects = new Map(data.objects.map((object) => [object.id, object]));
const relations = data.relations.map(([subject, verb, object, zone, score, symmetric, start, end, rule, steps], number) =>
  ({ subject, object, zone, score, symmetric, start, end, steps, number, rule: data.texts[rule], ...data.verbs[verb] }));
let shown = [], shownObjects = [], selected = null, followed = null, now = firstSecond;

const bytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const colour = (id) => `hsl(${((id * 0.618) % 1) * 360} 100% 68%)`;
const isScene = (id) => objects.get(id).label === "scene";
const nameOf = (id) => (isScene(id) ? "someone" : `${objects.get(id).label} ${id}`);
const target = (r) => [r.object === null ? "" : nameOf(r.object), r.zone].filter(Boolean).join(" in ");
const actor = (r) => (isScene(r.subject) && r.predicate.startsWith("show ") ? "the scene" : nameOf(r.subject));
const words = (r) => `${actor(r)} ${r.said} ${target(r)}`.trim();
const holds = (r) => r.start <= now + 0.001 && now < r.end;
const startOf = (frame) => (data.timestamps ? data.timestamps[frame] : frame / data.fps);

function clock(seconds) {
  const tenths = Math.round(seconds * 10), minutes = Math.floor(tenths / 600), two = (n) => `${n}`.padStart(2, "0");
  const head = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${head}:${two(Math.floor((tenths % 600) / 10))}.${tenths % 10}`;
}

function add(parent, tag, text = "", attributes = {}) {
  const element = document.createElementNS(parent.namespaceURI, tag);
  element.textContent = text;
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

function context(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.max(width * devicePixelRatio, 1);
  canvas.height = Math.max(height * devicePixelRatio, 1);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  return [pen, width, height];
}

// How many of the first `count` pass a test that the earlier ones all pass.
function countWhile(count, passes) {
  let low = 0, high = count;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle + 1; else high = middle;
  }
  return low;
}

const frameAt = (seconds) => Math.max(countWhile(data.frames, (frame) => startOf(frame) <= seconds + 0.001) - 1, 0);

// A long video's page holds only every `stride`th box.
function boxAt(object, frame) {
  if (frame < object.frames[0] || frame >= object.frames[1]) return null;
  const numbers = (object.numbers ??= new Int16Array(bytes(object.boxes).buffer));
  const place = (frame - object.frames[0]) / data.stride, at = 4 * Math.floor(place);
  if (numbers[at] === HIDDEN) return null;
  const next = (numbers[at + 4] ?? HIDDEN) === HIDDEN ? at : at + 4;
  return [0, 1, 2, 3].map((n) => numbers[at + n] + (place % 1) * (numbers[next + n] - numbers[at + n]));
}

// A list holds only the rows that are in sight.
function fillRows(scroller, items, height, fill) {
  const rows = scroller.firstElementChild, first = Math.floor(scroller.scrollTop / height);
  rows.style.height = `${items.length * height}px`;
  rows.replaceChildren();
  items.slice(first, first + scroller.clientHeight / height + 2).forEach((item, n) => {
    const row = add(rows, "div");
    Object.assign(row.style, { top: `${(first + n) * height}px`, height: `${height}px` });
    fill(row, item);
  });
}
