import { byId } from "./dom.js";
import { drawFindings } from "./findings.js";
import { isWithin } from "./folders.js";
import { drawItems } from "./items.js";
import { drawTrail, drawTreemap } from "./treemap.js";

const data = JSON.parse(byId("data").textContent);
const form = byId("filters");
const view = { folder: "", item: null, shown: [] };

function matching() {
  const chosen = new FormData(form);
  const levels = chosen.getAll("level");
  const path = chosen.get("path").trim().toLowerCase();
  return data.findings.filter(
    (finding) =>
      levels.includes(finding.level) &&
      (finding.comparison || !chosen.has("clones")) &&
      finding.path.toLowerCase().includes(path) &&
      isWithin(finding.path, view.folder),
  );
}

function update(change) {
  Object.assign(view, change);
  const findings = matching();
  view.shown = findings.filter((finding) => !view.item || finding.item === view.item);
  drawItems(findings, data.items, view.item, (item) => update({ item }));
  drawTrail(view.folder, openFolder);
  drawTreemap(view.shown, openFolder);
  drawFindings(view.shown, data);
}

function openFolder(folder) {
  update({ folder });
}

byId("theme").addEventListener("click", () => {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

if (form) {
  form.addEventListener("input", () => update({}));
  form.addEventListener("submit", (event) => event.preventDefault());
  // The controls get their first values back only after this event.
  form.addEventListener("reset", () => setTimeout(update, 0, { folder: "", item: null }));
  update({});
  new ResizeObserver(() => drawTreemap(view.shown, openFolder)).observe(byId("treemap"));
}
