import { counted, element } from "./dom.js";

export function excerptTable(finding) {
  if (!finding.excerpt.length) return "";
  const rows = finding.excerpt.map((line) => element("tr", "", ...cells(line)));
  return listing(finding, finding.excerpt, element("table", "", element("tbody", "", ...rows)));
}

export function comparisonTable(finding) {
  const titles = [`${finding.path}:${finding.line}`, finding.related[0]].flatMap((place, side) => [
    element("td", "gutter"),
    element("th", "", element("span", "muted", side ? "Original " : "Copy "), place),
  ]);
  const rows = finding.comparison.map((sides) => element("tr", "", ...sides.flatMap(cells)));
  const head = element("thead", "", element("tr", "", ...titles));
  const lines = finding.comparison.map(([copy]) => copy).filter(Boolean);
  return listing(finding, lines, element("table", "comparison", head, element("tbody", "", ...rows)));
}

function listing(finding, lines, table) {
  const hidden = finding.length - lines.filter(([, , style]) => style !== "context").length;
  return element("div", "listing", table, hidden > 0 ? element("p", "muted", `… ${counted(hidden, "more line")}`) : "");
}

function cells(line) {
  const [number, pieces, lineStyle] = line ?? ["", [], "absent"];
  const spans = pieces.map(([text, style]) => element(style === "differs" ? "mark" : "span", style, text));
  return [element("td", `gutter ${lineStyle}`, number), element("td", `source ${lineStyle}`, ...spans)];
}
