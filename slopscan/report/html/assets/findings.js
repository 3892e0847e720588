import { comparisonTable, excerptTable } from "./code.js";
import { byId, counted, element, grouped, prose } from "./dom.js";

const BATCH = 50;

/** Draws a batch at a time, and a finding's code only once it is opened, so thousands stay quick. */
export function drawFindings(findings, data) {
  const list = byId("findings");
  const more = byId("more");
  const addBatch = () => {
    const rows = findings.slice(list.children.length, list.children.length + BATCH).map((one) => row(one, data));
    list.append(...rows);
    const left = findings.length - list.children.length;
    more.hidden = !left;
    more.textContent = `Show more (${grouped(left)} left)`;
    return rows[0];
  };
  list.replaceChildren();
  addBatch()?.toggleAttribute("open");
  more.onclick = () => addBatch().firstChild.focus();
  byId("count").textContent = `${grouped(findings.length)} of ${counted(data.findings.length, "finding")}`;
}

function row(finding, data) {
  const summary = element(
    "summary",
    "",
    element("span", `badge ${finding.level}`, finding.level),
    element("span", "place", finding.path, element("span", "muted", `:${finding.line}`)),
    element("span", "rule", finding.rule),
    element("span", "message", ...prose(finding.message)),
  );
  const details = element("details", "finding", summary);
  details.addEventListener("toggle", () => details.append(body(finding, data)), { once: true });
  return details;
}

function body(finding, data) {
  const others = finding.related.slice(finding.comparison ? 1 : 0).flatMap((place) => [" ", element("code", "", place)]);
  const about = `Item ${finding.item}, ${data.items[finding.item]}. ${data.rules[finding.rule]}`;
  return element(
    "div",
    "body",
    finding.comparison ? comparisonTable(finding) : excerptTable(finding),
    element("p", "remedy", element("strong", "", "Fix: "), ...prose(finding.remedy)),
    others.length ? element("p", "related", "Also see:", ...others) : "",
    element("p", "muted", ...prose(about)),
  );
}
