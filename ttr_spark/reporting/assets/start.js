// The tabs and the keyboard.
const VIEWS = { terms: null, trends: trendsView, map: mapView, who: whoView, run: runView };
const viewNames = Object.keys(VIEWS);
let view = "terms";
let beforePanel = null;

function openView(name) {
  view = name;
  if (VIEWS[name] && !byId(name).hasChildNodes()) show(byId(name), VIEWS[name]());
  for (const each of viewNames) {
    byId(each).hidden = each !== name;
    byId(`tab-${each}`).setAttribute("aria-selected", each === name);
    byId(`tab-${each}`).tabIndex = each === name ? 0 : -1;
  }
  markOnMap(selected);
}

function moveInTabs(step) {
  openView(viewNames.at((viewNames.indexOf(view) + step) % viewNames.length));
  byId(`tab-${view}`).focus();
}

function enterPanel() {
  beforePanel = document.activeElement;
  byId("panel").focus();
}

function keysAt(target) {
  if (target === byId("search")) return { ArrowDown: () => goToRow(0), Enter: () => goToRow(0) };
  if (target === byId("filter")) return {};
  const isInTable = target.closest("#table tbody") || (target === document.body && view === "terms");
  const labelling = (label) => () => {
    if (!selected) return;
    setLabel(selected, label);
    if (label && isInTable) moveInTable(1);
  };
  const everywhere = {
    ...Object.fromEntries([null, ...LABELS].map((label, key) => [key, labelling(label)])),
    s: saveLabels,
    "/": () => (openView("terms"), byId("search").select()),
  };
  const moves = (move, steps) => Object.fromEntries(Object.entries(steps).map(([key, step]) => [key, () => move(step)]));
  const sideways = { ArrowLeft: -1, ArrowRight: 1 };
  const upright = { ArrowUp: -1, ArrowDown: 1 };
  if (isInTable) {
    const far = { PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity };
    return { ...everywhere, ...moves(moveInTable, { ...upright, ...far }), Enter: enterPanel };
  }
  if (target.closest("#map svg")) return { ...everywhere, ...moves(moveOnMap, { ...sideways, ...upright }), Enter: enterPanel };
  if (target.closest("#tabs")) return { ...everywhere, ...moves(moveInTabs, sideways) };
  if (target.closest("#panel")) return { ...everywhere, Escape: () => (beforePanel ?? byId(`tab-${view}`)).focus() };
  return everywhere;
}

document.addEventListener("keydown", (event) => {
  const action = !(event.ctrlKey || event.metaKey || event.altKey) && keysAt(event.target)[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
});

for (const name of viewNames) {
  const attributes = { id: `tab-${name}`, role: "tab", "aria-controls": name, onclick: () => openView(name) };
  byId("tabs").append(make("button", attributes, byId(name).dataset.name));
  fill(byId(name), { "aria-labelledby": `tab-${name}`, tabindex: VIEWS[name] ? 0 : null }, []);
}
byId("summary").textContent = [
  counted(data.run.documents, "document") + (data.run.sample ? " (a sample)" : ""),
  hasYears && `${data.calendar.years[0][0]}–${chartYears.at(-1)[0]}`,
  terms.length < data.run.terms ? `the best ${whole(terms.length)} of ${whole(data.run.terms)} terms` : counted(terms.length, "term"),
  data.run.date,
].filter(Boolean).join(" · ");
byId("save").addEventListener("click", saveLabels);
showLabelCount();
startTable();
openView("terms");
if (terms.length) select(terms[0]);
