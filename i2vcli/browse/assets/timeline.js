// The timeline. Its bars are drawn once for each filter and zoom; only the playhead moves.
const MAX_LANES = 10, MAX_LEVELS = 3, TITLE_WIDTH = 100, RULER = 18, LEAST_BAR = 10, TICK_WIDTH = 75;
let lanes = [], zoom = [firstSecond, lastSecond], timelinePicture = null, ticks = [];
const timeline = byId("timeline");
const toX = (s) => TITLE_WIDTH + ((s - zoom[0]) / (zoom[1] - zoom[0] || 1)) * (timeline.clientWidth - TITLE_WIDTH);
const toSeconds = (x) => zoom[0] + ((x - TITLE_WIDTH) / (timeline.clientWidth - TITLE_WIDTH)) * (zoom[1] - zoom[0]);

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
      const free = busyUntil.findIndex((end) => end <= r.start);
      r.level = free >= 0 ? free : busyUntil.length < MAX_LEVELS ? busyUntil.length : r.number % MAX_LEVELS;
      busyUntil[r.level] = Math.max(r.end, busyUntil[r.level] ?? 0);
    }
    return { title, members, levels: busyUntil.length };
  });
  timeline.style.height = `${RULER + 24 + lanes.reduce((sum, lane) => sum + (lane.levels + 0.6) * (LEAST_BAR + 1), 0)}px`;
  timelinePicture = null;
}

function paintLanes(width, height) {
  timelinePicture = document.createElement("canvas");
  const [pen] = context(timelinePicture, width, height);
  const step = Math.min((height - RULER) / lanes.reduce((sum, lane) => sum + lane.levels + 0.6, 0), 22);
  let top = RULER;
  for (const { title, members, levels } of lanes) {
    for (const r of members) {
      const left = toX(r.start), right = toX(r.end);
      r.bar = [left, top + r.level * step, Math.max(right - left, 2), step - 1];
      pen.fillStyle = colour(r.subject);
      if (right >= 0 && left <= width) pen.fillRect(...r.bar);
    }
    pen.clearRect(0, top, TITLE_WIDTH, levels * step);
    Object.assign(pen, { fillStyle: "#e6e9ee" }).fillText(title.length > 15 ? `${title.slice(0, 14)}…` : title, 8, top + (levels * step) / 2 + 4);
    top += (levels + 0.6) * step;
  }
  const count = Math.max(Math.floor((width - TITLE_WIDTH) / TICK_WIDTH), 1);
  ticks = Array.from({ length: count }, (_, n) => zoom[0] + ((zoom[1] - zoom[0]) * n) / count);
  pen.fillStyle = DIM;
  for (const seconds of ticks) pen.fillText(clock(seconds), toX(seconds), 13);
}

function drawTimeline() {
  if (playing && (now < zoom[0] || now > zoom[1])) zoomAround(now, 1, 0.2);
  const [pen, width, height] = context(timeline);
  if (!timelinePicture) paintLanes(width, height);
  pen.drawImage(timelinePicture, 0, 0, width, height);
  Object.assign(pen, { strokeStyle: WHITE, fillStyle: WHITE, lineWidth: 2 });
  if (selected) pen.strokeRect(...selected.bar);
  if (now >= zoom[0]) pen.fillRect(toX(now) - 1, 0, 2, height);
}

function zoomAround(seconds, factor, share = clamp((seconds - zoom[0]) / (zoom[1] - zoom[0] || 1), 0, 1)) {
  const length = Math.min(Math.max((zoom[1] - zoom[0]) * factor, 1), lastSecond - firstSecond);
  const start = clamp(seconds - share * length, firstSecond, lastSecond - length);
  zoom = [start, start + length];
  timelinePicture = null;
}

const barAt = ({ offsetX: x, offsetY: y }) => shown.findLast(({ bar: [left, top, width, height] }) =>
  x >= Math.max(left - 3, TITLE_WIDTH) && x <= left + width + 3 && y >= top && y <= top + height + 1);
timeline.onclick = (event) => (barAt(event) ? select(barAt(event)) : event.offsetX >= TITLE_WIDTH && seek(toSeconds(event.offsetX)));
timeline.onmousemove = (event) => (timeline.title = barAt(event) ? words(barAt(event)) : "");
timeline.onwheel = (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomAround(toSeconds(Math.max(event.offsetX, TITLE_WIDTH)), event.deltaY < 0 ? 0.7 : 1 / 0.7);
  draw();
};
