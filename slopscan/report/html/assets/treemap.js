import { button, byId, counted, element, fillToolbar, grouped } from "./dom.js";
import { folderTree } from "./folders.js";
import { squarify } from "./squarify.js";

const FRAME = { title: 22, padding: 3, leastWidth: 110, leastHeight: 80, mostNested: 2 };
const LABEL = { leastWidth: 44, leastHeight: 22, heightWithCount: 40, heightToWrap: 72 };
const DENSEST = 0.03;

export function drawTreemap(findings, open) {
  const map = byId("treemap");
  const root = folderTree(findings);
  const nodes = root.children.length || !findings.length ? root.children : [root];
  const box = { left: 0, top: 0, width: map.clientWidth, height: map.clientHeight };
  fillToolbar(map, tiles(nodes, box, 0, open));
}

export function drawTrail(folder, open) {
  const parts = folder ? folder.split("/") : [];
  const steps = parts.map((part, index) => button("", () => open(parts.slice(0, index + 1).join("/")), part));
  steps.unshift(button("", () => open(""), "all files"));
  fillToolbar(byId("trail"), steps, steps.at(-1));
}

function tiles(nodes, box, depth, open) {
  return squarify(nodes, box).flatMap((place, index) => {
    const node = nodes[index];
    const hasRoom = depth < FRAME.mostNested && place.width >= FRAME.leastWidth && place.height >= FRAME.leastHeight;
    if (!hasRoom || !node.children.length) return tile(node, place, `tile ${node.level}`, open);
    return [tile(node, place, "frame", open), ...tiles(node.children, inside(place), depth + 1, open)];
  });
}

function inside({ left, top, width, height }) {
  const { title, padding } = FRAME;
  return { left: left + padding, top: top + title, width: width - 2 * padding, height: height - title - padding };
}

function tile(node, place, className, open) {
  const slash = node.children.length ? "/" : "";
  const made = button(className, () => open(node.path));
  if (place.width >= LABEL.leastWidth && place.height >= LABEL.leastHeight) {
    const name = slash ? `${node.name}/` : node.name.split("/").at(-1);
    // The parts break a long name between its words.
    const parts = name.split(/(?<=[-_/])|(?=\.)|(?<=[a-z])(?=[A-Z])/).map((part) => element("span", "part", part));
    const wraps = className !== "frame" && place.height >= LABEL.heightToWrap;
    made.append(element("span", "label", ...(wraps ? parts : [name])));
    if (place.height >= LABEL.heightWithCount) made.append(element("span", "count", grouped(node.count)));
  }
  made.title = made.ariaLabel = `${node.path}${slash}: ${counted(node.count, "finding")}, worst level ${node.level}`;
  for (const [side, pixels] of Object.entries(place)) made.style[side] = `${pixels}px`;
  made.style.setProperty("--density", Math.sqrt(Math.min(node.density / DENSEST, 1)));
  return made;
}
