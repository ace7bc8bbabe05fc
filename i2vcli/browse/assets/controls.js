// Filters, tabs and keys, and the first drawing.
function filter() {
  const [label, predicate, least, search] = ["label", "predicate", "score", "search"].map((id) => byId(id).value);
  // "person 3" is one term. A number must match whole, and a word at its start.
  const terms = search.toLowerCase().match(/\S+( \d+\b)?/g)?.map((term) => ` ${term}${/\d$/.test(term) ? " " : ""}`) ?? [];
  const fits = (...texts) => terms.every((term) => ` ${texts.join(" ").toLowerCase().replace(/[(),;]/g, " ")} `.includes(term));
  const partiesOf = (r) => [r.subject, r.object].filter((id) => id !== null).map((id) => objects.get(id));
  shown = relations.filter((r) => r.score >= +least - 1e-9 && (!predicate || r.predicate === predicate)
    && (followed === null || r.subject === followed || r.object === followed)
    && (!label || partiesOf(r).some((object) => object.label === label))
    && (!terms.length || fits(words(r), r.predicate, ...partiesOf(r).map((object) => object.about))));
  const related = new Set(terms.length ? shown.flatMap((r) => [r.subject, r.object]) : []);
  for (const object of data.objects) {
    object.isShown = (!label || object.label === label) && (!terms.length || related.has(object.id) || fits(nameOf(object.id), object.about));
  }
  shownObjects = data.objects.filter((object) => object.isShown && object.label !== "scene");
  byId("least").textContent = (+least).toFixed(2);
  byId("count").textContent = `${shown.length} of ${relations.length} relations`;
  Object.assign(byId("unfollow"), { hidden: followed === null, textContent: followed === null ? "" : `Following ${nameOf(followed)}. Show all` });
  Object.assign(byId("empty"), { hidden: shown.length > 0, textContent: relations.length ? "No relation fits the filters. Esc shows all." : data.empty });
  if (!shown.includes(selected)) selected = null;
  layLanes();
  drawWhy();
  drawList();
  drawObjects();
  draw();
}

function draw() {
  byId("seek").value = now;
  byId("time").textContent = `${clock(now)} / ${clock(lastSecond)}`;
  drawBoxes();
  drawGraph();
  drawTimeline();
  followTime();
}

function showTab(id) {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const panel = byId(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== id;
    tab.setAttribute("aria-selected", !panel.hidden);
    tab.onclick = () => (showTab(panel.id), drawList(), drawObjects());
  }
}

function goBack() {
  if (drawing) return (drawing.corners.length = 0), endDrawing();
  if (!selected && followed === null && !shown.length) for (const id of ["label", "predicate", "search", "score"]) byId(id).value = id === "score" ? 0 : "";
  selected ? select(null) : follow(null);
  list.focus({ preventScroll: true });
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
  "/": () => byId("search").focus(),
  Escape: goBack,
};
// Space plays wherever the focus is, except in text. Enter presses a button.
document.onkeydown = (event) => {
  const takesText = event.target.matches("select, input:not([type=range])");
  const ownsKey = takesText || (event.target.matches("#score") && event.key !== " ");
  if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey || (ownsKey && event.key !== "Escape")) return;
  event.preventDefault();
  keys[event.key]();
};
document.onkeyup = (event) => { if (event.key === " " && event.target.matches("button")) event.preventDefault(); };

document.title = byId("name").textContent = data.name;
const choices = { label: data.objects.map((object) => object.label), predicate: data.verbs.map((verb) => verb.predicate) };
for (const [id, values] of Object.entries(choices)) {
  for (const value of [...new Set(values)].sort()) add(byId(id), "option", value, { value });
}
for (const id of ["label", "predicate", "score", "search"]) byId(id).oninput = filter;
byId("unfollow").onclick = () => follow(null);
// After Back, a browser puts the controls' values back just after the page shows.
window.onpageshow = (event) => { if (event.persisted || byId("least").textContent !== (+byId("score").value).toFixed(2)) setTimeout(filter); };
window.onresize = filter;
showTab(data.isVideoAlone ? "zones" : "list");
filter();
showZones();
