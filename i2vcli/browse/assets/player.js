// The video, and the boxes and zones on it.
const video = byId("video"), TAG_HEIGHT = 15;
let playing = false, hasVideo = false, lastTick = 0, drawnBoxes = [], tags = [];

// Where the picture lies on the stage: its corner, and its scale.
function pictureFrame() {
  const { clientWidth: width, clientHeight: height } = byId("boxes");
  const scale = Math.min(width / data.width, height / data.height);
  return [[(width - scale * data.width) / 2, (height - scale * data.height) / 2], scale];
}

// A tag takes the first place round its box that no other has, within the picture.
function placeTag(pen, text, [x1, y1, , y2], fill) {
  const [[left, top], scale] = pictureFrame(), room = scale * data.width;
  const width = Math.min(pen.measureText(text).width + 6, room), x = clamp(x1, left, left + room - width);
  const heights = [y1 - TAG_HEIGHT, y2, ...[2, 3, 4, 5, 6].flatMap((n) => [y1 - n * TAG_HEIGHT, y2 + (n - 1) * TAG_HEIGHT])]
    .map((y) => clamp(y, top, top + scale * data.height - TAG_HEIGHT));
  const isFree = (y) => tags.every((tag) => tag.x >= x + width || x >= tag.x + tag.width || Math.abs(tag.y - y) >= TAG_HEIGHT - 0.01);
  tags.push({ text, x, y: heights.find(isFree) ?? heights[0], width, fill, alpha: pen.globalAlpha });
}

function drawBoxes() {
  const [pen] = context(byId("boxes")), [origin, scale] = pictureFrame(), frame = frameAt(now);
  const chosen = selected && holds(selected) ? [selected.subject, selected.object] : followed === null ? null : [followed];
  const wanted = new Set(followed === null ? [] : shown.filter(holds).flatMap((r) => [r.subject, r.object]));
  const isWanted = (object) => chosen?.includes(object.id) || (followed === null ? object.isShown : wanted.has(object.id));
  drawnBoxes = data.objects.filter((object) => object.label !== "scene" && boxAt(object, frame) && isWanted(object))
    .map((object) => ({ id: object.id, isChosen: !!chosen?.includes(object.id), box: boxAt(object, frame).map((value, n) => origin[n % 2] + value * scale) }))
    .sort((a, b) => b.isChosen - a.isChosen);
  tags = [];
  for (const { id, isChosen, box } of drawnBoxes) {
    pen.globalAlpha = chosen && !isChosen ? 0.4 : 1;
    pen.lineWidth = isChosen ? 3 : 1.5;
    pen.strokeStyle = colour(id);
    pen.strokeRect(box[0], box[1], box[2] - box[0], box[3] - box[1]);
    placeTag(pen, nameOf(id), box, colour(id));
  }
  drawZones(pen);
  for (const { text, x, y, width, fill, alpha } of [...tags].reverse()) {
    Object.assign(pen, { globalAlpha: alpha, fillStyle: fill }).fillRect(x, y, width, TAG_HEIGHT);
    Object.assign(pen, { fillStyle: "#000" }).fillText(text, x + 3, y + 11, width - 6);
  }
}

byId("boxes").onclick = ({ offsetX: x, offsetY: y }) => {
  if (drawing) return addCorner(x, y);
  const area = ({ box }) => (box[2] - box[0]) * (box[3] - box[1]);
  const [hit] = drawnBoxes.filter(({ box }) => x >= box[0] - 3 && x <= box[2] + 3 && y >= box[1] - 3 && y <= box[3] + 3).sort((a, b) => area(a) - area(b));
  hit ? follow(hit.id) : setPlaying(!playing);
};

function seek(seconds) {
  now = clamp(seconds, firstSecond, Math.max(lastSecond - 0.002, firstSecond));
  if (hasVideo) video.currentTime = now - data.offset + 0.001;
  draw();
}

function setPlaying(wanted) {
  if (wanted && now > lastSecond - 0.1) seek(firstSecond);
  if (wanted && !playing) requestAnimationFrame((time) => tick((lastTick = time)));
  const pauses = playing && !wanted;
  playing = wanted;
  byId("play").textContent = playing ? "Pause" : "Play";
  if (hasVideo) playing ? video.play().catch(() => {}) : video.pause();
  // A video runs on for a frame or two. Seeking makes it and the boxes show the same one.
  if (pauses && now < lastSecond - 0.1) seek(startOf(frameAt(now)));
}

function tick(time) {
  if (!playing) return;
  now = hasVideo ? video.currentTime + data.offset : now + (time - lastTick) / 1000;
  lastTick = time;
  if (now >= lastSecond || (hasVideo && video.ended)) {
    now = lastSecond - 0.002;
    setPlaying(false);
  }
  draw();
  requestAnimationFrame(tick);
}

const tell = (text) => Object.assign(byId("notice"), { hidden: false, textContent: text });
const videoAddress = data.link ?? (data.embedded && URL.createObjectURL(new Blob([bytes(data.embedded)])));
video.onloadedmetadata = () => ((hasVideo = true), seek(now), setPlaying(playing));
video.onerror = () => ((hasVideo = false), tell("The video does not open. Keep it where it was when this page was made."));
video.muted = !data.sound;
if (videoAddress) video.src = videoAddress; else tell(data.notice);
Object.assign(byId("seek"), { min: firstSecond, max: lastSecond, oninput: (event) => seek(+event.target.value) });
byId("play").onclick = () => setPlaying(!playing);
