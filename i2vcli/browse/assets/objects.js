// The list of objects, with a thumbnail each, and the `i2v edit` command for those that are ticked.
const CARD_HEIGHT = 52, THUMBNAIL = 44;
const ticked = new Set(), changes = [], thumbnails = new Map(), waiting = [];
const camera = Object.assign(document.createElement("video"), { muted: true, preload: "auto" });

// A second, unseen player takes them one by one, and only for the rows that are in sight.
function takeThumbnail() {
  if (!videoAddress || camera.seeking) return;
  if (!camera.src) camera.src = videoAddress;
  camera.object = camera.readyState ? waiting.shift() : null;
  if (camera.object) camera.currentTime = startOf(camera.object.best) - data.offset + 0.001;
}
camera.onloadeddata = takeThumbnail;
camera.onseeked = () => {
  const { object } = camera, [x1, y1, x2, y2] = boxAt(object, object.best) ?? [0, 0, data.width, data.height];
  const scale = camera.videoWidth / data.width, side = Math.max(x2 - x1, y2 - y1), canvas = thumbnails.get(object.id);
  const corner = [x1 + x2 - side, y1 + y2 - side].map((twice) => (twice / 2) * scale);
  context(canvas, THUMBNAIL, THUMBNAIL)[0].drawImage(camera, ...corner, side * scale, side * scale, 0, 0, THUMBNAIL, THUMBNAIL);
  canvas.dataset.taken = true;
  takeThumbnail();
};

function drawObjects() {
  if (byId("things").hidden) return;
  waiting.length = 0;
  fillRows(byId("objects"), shownObjects, CARD_HEIGHT, (card, object) => {
    const { id } = object, about = `${nameOf(id)} ${object.about}`.trim();
    Object.assign(card, { className: "card", title: about, onclick: () => follow(id === followed ? null : id) });
    card.setAttribute("aria-current", id === followed);
    const tick = Object.assign(add(card, "input", "", { type: "checkbox", "aria-label": nameOf(id) }), { checked: ticked.has(id) });
    tick.onclick = (event) => (event.stopPropagation(), tick.checked ? ticked.add(id) : ticked.delete(id), showCommand());
    if (!thumbnails.has(id)) thumbnails.set(id, document.createElement("canvas"));
    card.appendChild(thumbnails.get(id)).style.borderColor = colour(id);
    if (!thumbnails.get(id).dataset.taken) waiting.push(object);
    add(card, "span", about, { class: "words" });
    add(card, "span", `${clock(object.seconds[0])}–${clock(object.seconds[1])}`, { class: "dim" });
  });
  takeThumbnail();
}

function follow(id) {
  followed = id;
  filter();
  const object = objects.get(id);
  if (object && !boxAt(object, frameAt(now))) seek(object.seconds[0]);
}

// The label is quoted for a POSIX shell, so that it stays text there.
const quoted = (text) => (/^[\w=.,-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

function showCommand() {
  byId("editing").hidden = !data.file || (!ticked.size && !changes.length);
  byId("merge").disabled = ticked.size < 2;
  byId("delete").disabled = byId("relabel").disabled = !ticked.size;
  byId("command").textContent = changes.length ? `i2v edit ${data.file} ${changes.join(" ")}` : "";
}

function change(...flags) {
  changes.push(...flags);
  ticked.clear();
  showCommand();
  drawObjects();
}

byId("merge").onclick = () => change(`--merge ${[...ticked]}`);
byId("delete").onclick = () => change(`--delete ${[...ticked]}`);
byId("relabel").onclick = () => {
  const label = byId("new-label").value.trim();
  label ? change(...[...ticked].map((id) => `--relabel ${quoted(`${id}=${label}`)}`)) : byId("new-label").focus();
};
byId("forget").onclick = () => ((changes.length = 0), change());
byId("objects").onscroll = drawObjects;
