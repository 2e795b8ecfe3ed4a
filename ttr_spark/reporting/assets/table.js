// The table of terms, a page at a time.
const PAGE = 100;
const hasYears = data.calendar.years.length > 0;
const COLUMNS = [
  { name: "Rank", value: (term) => term.rank, cell: (term) => whole(term.rank), kind: "number", rises: true },
  { name: "Term", value: (term) => term.term.toLowerCase(), cell: (term) => term.term, kind: "name", rises: true },
  { name: "Score", value: (term) => term.score, cell: (term) => term.score.toFixed(2), kind: "number" },
  { name: "Documents", value: (term) => term.documents, cell: (term) => whole(term.documents), kind: "number" },
  hasYears && { name: "By year", value: (term) => term.peak, cell: sparkline },
  hasYears && { name: "Trend", value: (term) => term.evidence, cell: badge },
  hasYears && { name: "Growth", value: (term) => term.growth, cell: (term) => times(term.growth), kind: "number" },
  { name: "Label", value: labelOf, cell: labelOf, rises: true },
].filter(Boolean);
const listing = { terms, page: 0, column: COLUMNS[0], rises: true, rows: new Map() };

const searchable = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "").replaceAll("-", " ");

function fits(term, words, filter) {
  const isKind = { technology: term.technology, labelled: labelOf(term) }[filter] || term.trend === filter;
  if (filter && !isKind) return false;
  if (!words.length) return true;
  term.words ??= searchable([term.term, ...(term.variants ?? []).map(([spelling]) => spelling)].join(" "));
  return words.every((word) => term.words.includes(word));
}

function listTerms() {
  const words = searchable(byId("search").value).split(/\s+/).filter(Boolean);
  const { column, rises } = listing;
  listing.terms = terms.filter((term) => fits(term, words, byId("filter").value));
  listing.terms.sort((one, other) => {
    const [a, b] = [column.value(one), column.value(other)];
    if (a == null || b == null) return (a == null) - (b == null);
    return ((a > b) - (a < b)) * (rises ? 1 : -1);
  });
  COLUMNS.forEach((each, place) => {
    const heading = byId("table").tHead.rows[0].cells[place];
    if (each === column) heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
    else heading.removeAttribute("aria-sort");
  });
  showPage(0);
}

function showPage(page) {
  const first = page * PAGE;
  const shown = listing.terms.slice(first, first + PAGE);
  listing.page = page;
  listing.rows = new Map(shown.map((term) => [term, termRow(term)]));
  show(byId("table").tBodies[0], [...listing.rows.values()]);
  byId("table").parentNode.scrollTop = 0;
  const total = whole(listing.terms.length);
  byId("count").textContent = shown.length ? `${whole(first + 1)}–${whole(first + shown.length)} of ${total}` : "No term fits";
  byId("previous").disabled = page === 0;
  byId("next").disabled = first + PAGE >= listing.terms.length;
  markInTable(selected);
}

function termRow(term) {
  const kind = (column) => (column.kind === "name" && !term.technology ? "name quiet" : column.kind);
  const cells = COLUMNS.map((column) => make("td", { class: kind(column) }, column.cell(term)));
  return make("tr", { onfocus: () => term !== selected && select(term) }, cells);
}

// One row is in the tab order; the arrow keys reach the others.
function markInTable(term) {
  const entry = listing.rows.get(term) ?? listing.rows.values().next().value;
  for (const [own, row] of listing.rows) {
    row.tabIndex = row === entry ? 0 : -1;
    if (own === term) row.setAttribute("aria-current", true);
    else row.removeAttribute("aria-current");
  }
}

function showLabelInTable(term) {
  if (listing.rows.has(term)) listing.rows.get(term).lastChild.textContent = labelOf(term) ?? "";
}

function goToRow(wanted) {
  const place = Math.max(0, Math.min(wanted, listing.terms.length - 1));
  if (Math.floor(place / PAGE) !== listing.page) showPage(Math.floor(place / PAGE));
  listing.rows.get(listing.terms[place])?.focus();
}

const moveInTable = (step) => goToRow(listing.terms.indexOf(selected) + step);

function startTable() {
  const sortBy = (column) => {
    listing.rises = column === listing.column ? !listing.rises : Boolean(column.rises);
    listing.column = column;
    listTerms();
  };
  const heading = (column) =>
    make(
      "th",
      { scope: "col", class: column.kind === "number" ? "number" : null },
      make("button", { onclick: () => sortBy(column) }, column.name),
    );
  show(byId("table").tHead.rows[0], COLUMNS.map(heading));
  byId("search").addEventListener("input", listTerms);
  byId("filter").addEventListener("change", listTerms);
  byId("previous").addEventListener("click", () => showPage(listing.page - 1));
  byId("next").addEventListener("click", () => showPage(listing.page + 1));
  listTerms();
}
