// What every map is drawn with. Points come as metres east and north, and are drawn as pixels
// right and down.

const MARGIN_PX = 36;
const LONGEST_SCALE_PX = 140;

const svg = document.getElementById("map");
let unpainted;

// Frames the points, has `paint` draw from the bottom up, and adds the scale.
export function drawMap(points, smallestViewM, paint) {
  const { toPixels, pixelsPerMetre } = fit(points, smallestViewM);
  unpainted = new Set(svg.children);
  paint(toPixels);
  drawScale(pixelsPerMetre);
  unpainted.forEach((shape) => shape.remove());
}

export function symbol(shape, [x, y], yawRad = 0) {
  const [cos, sin] = [Math.cos(yawRad), Math.sin(yawRad)];
  return shape.map(([ahead, port]) => [x + ahead * cos - port * sin, y - ahead * sin - port * cos]);
}

export function draw(id, lines, style = "") {
  const path = lines.map((line) => `M${line.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`)}`);
  putOnTop("path", id, { d: path.join(""), class: style });
}

export function write(id, text, [x, y], style = "") {
  putOnTop("text", id, { x, y, class: style }).textContent = text;
}

function putOnTop(tag, id, attributes) {
  const shape = svg.getElementById(id) ?? document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries({ id, ...attributes })) shape.setAttribute(name, value);
  unpainted.delete(shape);
  return svg.appendChild(shape);
}

function fit(points, smallestViewM) {
  const { width, height } = svg.getBoundingClientRect();
  const [east, north] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const pixelsPerMetre = Math.min(
    (width - 2 * MARGIN_PX) / Math.max(east.span, smallestViewM),
    (height - 2 * MARGIN_PX) / Math.max(north.span, smallestViewM),
  );
  const toPixels = ([eastM, northM]) => [
    width / 2 + (eastM - east.middle) * pixelsPerMetre,
    height / 2 - (northM - north.middle) * pixelsPerMetre,
  ];
  return { toPixels, pixelsPerMetre };
}

function extent(values) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const greatest = values.reduce((a, b) => Math.max(a, b));
  return { middle: (least + greatest) / 2, span: greatest - least };
}

function drawScale(pixelsPerMetre) {
  const longestM = LONGEST_SCALE_PX / pixelsPerMetre;
  const decadeM = 10 ** Math.floor(Math.log10(longestM));
  const lengthM = [5, 2, 1].map((step) => step * decadeM).find((each) => each <= longestM);
  const end = 16 + lengthM * pixelsPerMetre;
  draw("scale", [[[16, 28], [16, 34], [end, 34], [end, 28]]]);
  write("scale-label", `${lengthM.toLocaleString("en")} m`, [16, 24]);
}
