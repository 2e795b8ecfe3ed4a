// A term's share of each year's documents. The thin first years are left out, as one document fills them.
const chartYears = (() => {
  const years = data.calendar.years.filter(([year]) => year <= data.calendar.lastComplete + 10);
  const most = Math.max(...years.map(([, documents]) => documents));
  return years.slice(years.findIndex(([, documents]) => documents >= most / 15));
})();

function bars(term, width, height, withTitles) {
  const counts = new Map(term.years);
  const shares = chartYears.map(([year, documents]) => (counts.get(year) ?? 0) / documents);
  const top = Math.max(...shares);
  const first = chartYears[0][0];
  const step = width / (chartYears.at(-1)[0] - first + 1);
  const thickness = Math.min(step * 0.8, 24);
  const shapes = chartYears.map(([year, documents], place) => {
    if (!shares[place]) return null;
    const size = Math.max(1, (height * shares[place]) / top);
    const isLate = year > data.calendar.lastComplete;
    const x = (year - first + 0.5) * step - thickness / 2;
    const about = `${year}: ${whole(counts.get(year))} of ${counted(documents, "document")}`;
    return draw(
      "rect",
      { x, y: height - size, width: thickness, height: size, class: isLate ? "incomplete" : null },
      withTitles && draw("title", {}, about + (isLate ? ", so far" : "")),
    );
  });
  return { top, shapes: [draw("line", { class: "rule", x2: width, y1: height, y2: height }), shapes] };
}

function sparkline(term) {
  if (!term.years) return null;
  const attributes = { class: `spark ${term.trend}`, viewBox: "0 0 104 22", "aria-hidden": true };
  return draw("svg", attributes, bars(term, 104, 21, false).shapes);
}

function trendChart(term) {
  const { top, shapes } = bars(term, 306, 80, true);
  const label = (x, y, anchor, text) => draw("text", { x, y, "text-anchor": anchor }, text);
  const about = `Share of each year's documents, with its peak in ${term.peak}`;
  return draw(
    "svg",
    { class: `chart ${term.trend}`, viewBox: "-42 -8 350 106", role: "img", "aria-label": about },
    draw("line", { class: "rule", x2: 306, "stroke-dasharray": "2 3" }),
    shapes,
    [label(-6, 4, "end", percent(top)), label(-6, 83, "end", "0")],
    [label(0, 95, "start", chartYears[0][0]), label(306, 95, "end", chartYears.at(-1)[0])],
  );
}
