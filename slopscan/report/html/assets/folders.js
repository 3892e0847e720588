import { LEVELS } from "./dom.js";

export const isWithin = (path, folder) => !folder || `${path}/`.startsWith(`${folder}/`);

/** The files and folders that hold the findings. A folder with one child is merged into that child. */
export function folderTree(findings, path = "", name = "") {
  const node = { path, name, count: findings.length, ...severity(findings) };
  const deeper = findings.filter((finding) => finding.path !== path);
  const start = path ? path.length + 1 : 0;
  const groups = [...Map.groupBy(deeper, (finding) => finding.path.slice(start).split("/")[0])];
  const children = groups.map(([part, found]) => folderTree(found, path ? `${path}/${part}` : part, part));
  if (children.length === 1) return { ...children[0], name: name ? `${name}/${children[0].name}` : children[0].name };
  return { ...node, children: children.sort((one, other) => other.count - one.count) };
}

function severity(findings) {
  const lengths = new Map(findings.map((finding) => [finding.path, finding.fileLength]));
  const lines = [...lengths.values()].reduce((sum, length) => sum + length, 0);
  return {
    level: LEVELS.find((level) => findings.some((finding) => finding.level === level)),
    density: findings.length / Math.max(lines, 1),
  };
}
