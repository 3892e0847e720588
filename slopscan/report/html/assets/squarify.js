/** Shares a box among nodes, largest first, as rectangles that are near to square (Bruls, Huizing and van Wijk). */
export function squarify(nodes, box) {
  const scale = (box.width * box.height) / nodes.reduce((sum, node) => sum + node.count, 0);
  const areas = nodes.map((node) => node.count * scale);
  const boxes = [];
  const free = { ...box };
  while (boxes.length < areas.length) {
    const row = nextRow(areas, boxes.length, Math.min(free.width, free.height));
    boxes.push(...takeStrip(free, row));
  }
  return boxes;
}

/** The run of areas from `start` that lies along a side with the least stretched rectangles. */
function nextRow(areas, start, side) {
  const stretch = (sum, smallest) => Math.max((side ** 2 * areas[start]) / sum ** 2, sum ** 2 / (side ** 2 * smallest));
  let end = start + 1;
  let sum = areas[start];
  while (end < areas.length && stretch(sum + areas[end], areas[end]) <= stretch(sum, areas[end - 1])) {
    sum += areas[end];
    end += 1;
  }
  return areas.slice(start, end);
}

/** Lays a row along the shorter side of `free`, which shrinks by as much. */
function takeStrip(free, row) {
  const [along, length, across, depth] =
    free.width < free.height ? ["left", "width", "top", "height"] : ["top", "height", "left", "width"];
  const thickness = row.reduce((sum, area) => sum + area) / free[length];
  let offset = free[along];
  const boxes = row.map((area) => {
    const box = { [along]: offset, [length]: area / thickness, [across]: free[across], [depth]: thickness };
    offset += box[length];
    return box;
  });
  free[across] += thickness;
  free[depth] -= thickness;
  return boxes;
}
