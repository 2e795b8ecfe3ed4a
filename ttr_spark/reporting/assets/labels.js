// The labels given on this page. The browser keeps them, where it may, and a file takes them to ttr.
const LABELS = ["technology", "term", "invalid"];
const storageKey = `ttr ${document.title} ${data.run.date} ${data.run.id}`;
const given = new Map();
try {
  for (const [id, label] of JSON.parse(localStorage.getItem(storageKey)) ?? []) given.set(id, label);
} catch {
  // Storage is barred in some mail programs and private windows.
}
const labelOf = (term) => given.get(term.id) ?? term.label;

function setLabel(term, label) {
  if (label) given.set(term.id, label);
  else given.delete(term.id);
  try {
    localStorage.setItem(storageKey, JSON.stringify([...given]));
  } catch {
    // As above.
  }
  byId("said").textContent = `${term.term}: ${labelOf(term) ?? "no label"}`;
  showLabelCount();
  showLabelInTable(term);
  showLabelInPanel(term);
}

function showLabelCount() {
  byId("save").disabled = !given.size;
  byId("save").textContent = given.size ? `Save ${counted(given.size, "label")}` : "Save labels";
}

// As in any CSV that ttr writes, an apostrophe keeps a spreadsheet from running a formula.
const csvCell = (text) => `"${text.replace(/^(?='*(?:[\t\r]|[ \n]*[-=+@]))/, "'").replaceAll('"', '""')}"`;

function saveLabels() {
  const labelled = terms.filter((term) => given.has(term.id));
  if (!labelled.length) return;
  const lines = labelled.map((term) => `${csvCell(term.term)},${given.get(term.id)},t${term.id}\r\n`);
  const file = new Blob(["\ufeffterm,label,term_id\r\n", ...lines], { type: "text/csv" });
  make("a", { href: URL.createObjectURL(file), download: "labels.csv" }).click();
  byId("said").textContent = "Saved labels.csv. Give it to: ttr labels import";
}
