// The selected term, in the side panel.
const FACET_NAMES = { organisation: "Organisations", country: "Countries", class: "Classes" };
let selected = null;

function select(term) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  selected = term;
  show(panel, aboutTerm(term), aboutTrend(term), aboutExamples(term), aboutRelated(term), aboutFacets(term));
  panel.scrollTop = 0;
  if (hadFocus) panel.focus();
  showLabelInPanel(term);
  markInTable(term);
  markOnMap(term);
}

function aboutTerm(term) {
  const choice = (label) =>
    make("button", { "data-label": label, onclick: () => setLabel(term, given.get(term.id) === label ? null : label) }, label);
  const variants = (term.variants ?? []).map(([spelling, count]) => `${spelling} (${whole(count)})`);
  return [
    make("h2", {}, term.term),
    note(
      `Rank ${whole(term.rank)} · ${counted(term.frequency, "mention")} in ${counted(term.documents, "document")}`,
      !term.technology && " · not counted as a technology",
    ),
    make("div", { class: "choices", role: "group", "aria-label": "Label" }, LABELS.map(choice)),
    variants.length > 1 && [make("h3", {}, "Variants"), make("p", {}, variants.join(", "))],
  ];
}

function showLabelInPanel(term) {
  if (term !== selected) return;
  for (const button of byId("panel").querySelectorAll("[data-label]")) {
    button.setAttribute("aria-pressed", button.dataset.label === labelOf(term));
  }
}

function aboutTrend(term) {
  if (!term.years) return null;
  const growth = term.growth != null && ` Growth ${times(term.growth)} (${times(term.low)} to ${times(term.high)}).`;
  return [
    make("h3", {}, "Share of each year's documents"),
    trendChart(term),
    make("p", {}, badge(term), growth, ` First seen in ${term.first}, peak in ${term.peak}.`),
  ];
}

function aboutExamples(term) {
  const quote = ([before, mention, after, source]) =>
    make("blockquote", {}, before, make("mark", {}, mention), after, make("cite", {}, data.sources[source]));
  return term.examples && [make("h3", {}, "In the text"), term.examples.map(quote)];
}

function aboutRelated(term) {
  const row = ([place, documents, npmi]) => [termLink(terms[place]), whole(documents), npmi.toFixed(2)];
  const headings = ["Technology", "#Documents", "#Association"];
  return term.related && [make("h3", {}, "Occurs with"), plainTable(headings, term.related.map(row))];
}

function aboutFacets(term) {
  return Object.entries(FACET_NAMES).map(([facet, heading]) => {
    const rows = (term.facets ?? []).filter((row) => row[0] === facet).map((row) => [row[1], whole(row[2])]);
    return rows.length > 0 && [make("h3", {}, heading), plainTable(["Name", "#Documents"], rows)];
  });
}
