import { LEVELS, button, byId, element, fillToolbar, grouped, prose } from "./dom.js";

/** A bar for each checklist item, which is also the filter by item. */
export function drawItems(findings, titles, chosen, choose) {
  const groups = Map.groupBy(findings, (finding) => finding.item);
  if (chosen && !groups.has(chosen)) groups.set(chosen, []);
  const ranked = [...groups].sort(([, one], [, other]) => other.length - one.length);
  const most = ranked[0]?.[1].length || 1;
  const rows = ranked.map(([item, found]) => {
    const label = element("span", "label", element("span", "number", item), " ", ...prose(titles[item]));
    const total = element("span", "count", grouped(found.length));
    const row = button("item", () => choose(item === chosen ? null : item), label, " ", total, bar(found, most));
    row.ariaPressed = item === chosen;
    row.dataset.item = item;
    return row;
  });
  const current = String(chosen ?? document.activeElement.dataset.item);
  fillToolbar(
    byId("items"),
    rows,
    rows.find((row) => row.dataset.item === current),
  );
}

function bar(findings, most) {
  const parts = LEVELS.map((level) => {
    const part = element("span", level);
    part.style.width = `${(100 * findings.filter((finding) => finding.level === level).length) / most}%`;
    return part;
  });
  return element("span", "bar", ...parts);
}
