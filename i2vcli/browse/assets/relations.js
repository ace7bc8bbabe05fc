// The list of relations, and the Why panel.
const ROW_HEIGHT = matchMedia("(pointer: coarse)").matches ? 34 : 24, list = byId("list");
let listedAt = null;

function drawList() {
  fillRows(list, shown, ROW_HEIGHT, (row, r) => {
    Object.assign(row, { className: holds(r) ? "row holds" : "row", id: `r${r.number}`, title: words(r), onclick: () => select(r) });
    row.setAttribute("role", "option");
    row.setAttribute("aria-selected", r === selected);
    add(row, "span", `${clock(r.start)}–${clock(r.end)}`, { class: "dim" });
    add(row, "span", words(r), { class: "words" });
    add(row, "span", r.score.toFixed(2), { class: "dim" });
  });
  list.setAttribute("aria-activedescendant", selected ? `r${selected.number}` : "");
}

const scrollListTo = (index) => (list.scrollTop = clamp(list.scrollTop, (index + 1) * ROW_HEIGHT - list.clientHeight, index * ROW_HEIGHT));

// It is drawn again only when what holds has changed. While the video plays, it keeps up.
function followTime() {
  const started = countWhile(shown.length, (n) => shown[n].start <= now + 0.001);
  const key = `${started} ${shown.filter(holds).length}`;
  if (key === listedAt) return;
  listedAt = key;
  if (playing && started) scrollListTo(started - 1);
  drawList();
}

function drawWhy() {
  const steps = byId("steps"), r = selected;
  steps.replaceChildren();
  if (!r) return add(steps, "span", shown.length ? "Choose a relation to see why i2v says so." : "There is no relation to explain.", { class: "dim" });
  const names = { s: nameOf(r.subject), o: r.object === null ? "another" : nameOf(r.object), z: r.zone ?? "the zone" };
  add(steps, "strong", `${words(r)} from ${clock(r.start)} to ${clock(r.end)}.`);
  add(steps, "div", `Its score is ${r.score.toFixed(2)}.${r.rule ? ` The rule “${r.rule}” found that:` : ""}`, { class: "dim" });
  for (const [condition, from, to] of r.steps) {
    for (const sentence of data.sentences[condition]) {
      const step = add(steps, "button", "", { class: "step" });
      add(step, "span", `${clock(from)}–${clock(to)}`, { class: "dim" });
      add(step, "span", sentence.replace(/\$([soz])/g, (_, role) => names[role]));
      step.onclick = () => seek(from);
    }
  }
}

function select(r) {
  selected = r;
  if (r) scrollListTo(shown.indexOf(r));
  if (r && (r.start < zoom[0] || r.start > zoom[1])) zoomAround(r.start, 1, 0.2);
  drawWhy();
  drawList();
  r ? seek(r.start) : draw();
}

// From the chosen one if the video is still at its start, and else from wherever the video is.
function selectNext(step) {
  const ahead = countWhile(shown.length, (n) => shown[n].start < now - 0.003);
  const index = selected && Math.abs(selected.start - now) < 0.003 ? shown.indexOf(selected) + step : ahead - (step < 0);
  if (shown[index]) select(shown[index]);
}

list.onscroll = drawList;
