// The other tabs.
const TRENDS_SHOWN = 40;

function trendsView() {
  if (!hasYears) return note("No document has a year, so there are no trends.");
  if (!terms.some((term) => term.trend)) return note(data.calendar.note);
  const list = (heading, kinds) => {
    const found = terms.filter((term) => term.technology && kinds.includes(term.trend));
    found.sort((a, b) => a.order - b.order);
    const row = (term) => [[termLink(term), term.trend === "new" && [" ", badge(term)]], sparkline(term), times(term.growth)];
    const table = plainTable(["Technology", "By year", "#Growth"], found.slice(0, TRENDS_SHOWN).map(row));
    const count = found.length > TRENDS_SHOWN ? `the surest ${TRENDS_SHOWN} of ${whole(found.length)}` : found.length;
    return make("div", {}, make("h2", {}, `${heading}: ${count}`), found.length ? table : note("None beyond chance."));
  };
  return [
    note(data.calendar.note, " A technology is listed if its 95% interval shows a change."),
    make("div", { class: "columns" }, list("New and rising", ["new", "rising"]), list("Fading", ["fading"])),
  ];
}

const mapParts = { names: [], lines: [] };

function mapView() {
  const { width, height, nodes, edges } = data.map;
  if (!nodes.length) return note("Too few technologies occur together to draw a map.");
  mapParts.lines = edges.map(([one, other]) => {
    const [a, b] = [nodes[one], nodes[other]];
    return [[terms[a[0]], terms[b[0]]], draw("line", { x1: a[2], y1: a[3], x2: b[2], y2: b[3] })];
  });
  const byGroup = [...nodes].sort((a, b) => a[6] - b[6] || a[3] - b[3]);
  mapParts.names = byGroup.map(([place, name, x, y, textLength, size, group], order) => {
    const shape = { x, y, textLength, lengthAdjust: "spacingAndGlyphs", "font-size": size, class: `group${group}` };
    const control = { role: "button", tabindex: order ? -1 : 0, onfocus: () => select(terms[place]) };
    return [terms[place], draw("text", { ...shape, ...control }, name)];
  });
  const shapes = [...mapParts.lines, ...mapParts.names].map(([, shape]) => shape);
  return [
    note("Technologies that share more documents than chance would give lie close, in one colour. Size shows documents."),
    draw("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Map; the arrow keys move" }, shapes),
  ];
}

function markOnMap(term) {
  for (const [ends, line] of mapParts.lines) line.classList.toggle("near", ends.includes(term));
  for (const [own, name] of mapParts.names) {
    if (own === term) name.setAttribute("aria-current", true);
    else name.removeAttribute("aria-current");
  }
}

function moveOnMap(step) {
  const place = mapParts.names.findIndex(([term]) => term === selected);
  mapParts.names.at((place + step) % mapParts.names.length)[1].focus();
}

function whoView() {
  const facets = Object.entries(data.who);
  if (!facets.length) return note("The documents name no organisation, country or class.");
  const links = (own) => own.map(([place, count]) => [termLink(terms[place]), ` (${whole(count)})\u2003`]);
  const none = () => make("span", { class: "quiet" }, "None in more than one document");
  return facets.map(([facet, names], place) => [
    make("h2", { class: place ? "spaced" : null }, `${FACET_NAMES[facet]} with the most documents`),
    plainTable(
      ["Name", "#Documents", "Technologies that set it apart (documents)"],
      names.map(([name, documents, own]) => [name, whole(documents), own.length ? links(own) : none()]),
    ),
  ]);
}

function runView() {
  const run = data.run;
  const tiles = (entries) =>
    make("div", { class: "tiles" }, entries.map(([value, name]) => make("div", {}, make("b", {}, value), name)));
  const counts = (names) => tiles(Object.entries(names).map(([name, count]) => [whole(count), name]));
  const rest = run.records - run.documents - run.duplicates - run.rejects;
  const measures = ["auc", "precision", "recall"].filter((name) => run.quality?.[name] != null);
  return [
    make("h2", {}, "Records"),
    counts({
      read: run.records, kept: run.documents, duplicates: run.duplicates, rejected: run.rejects,
      ...(rest ? { [run.sample ? "outside the sample" : "removed"]: rest } : {}),
    }),
    make("h2", { class: "spaced" }, "Ranking"),
    counts({ sentences: run.sentences, "terms ranked": run.terms, technologies: run.technologies, labelled: run.labelled }),
    measures.length
      ? [
          note(`Cross-validated on ${counted(run.quality.labels, "label")}:`),
          tiles(measures.map((name) => [run.quality[name].toFixed(2), name.replace("auc", "AUC")])),
        ]
      : note("The quality of this ranking has not been measured. With the default ranker, labels give a measure."),
    note("To improve it, label terms here, save them, and run:"),
    make("pre", {}, "ttr labels import labels.csv --workspace DIR\nttr run --workspace DIR"),
    make("h2", { class: "spaced" }, "Rejects"),
    note(run.reasons.map(({ reason, count }) => `${whole(count)} ${reason}`).join(", ") || "None."),
    run.rejects > 0 && plainTable(["File", "#Record", "Reason", ""], run.rejected),
    run.rejects > run.rejected.length && note(`These are the first ${run.rejected.length}; the table rejects has all.`),
    make("p", { class: "quiet spaced" }, `Run ${run.id} of ${run.date}, by ttr-spark ${run.version} with the ranker “${run.ranker}”.`),
  ];
}
