// Draws the map. Points come as metres east and north, and are drawn as pixels right and down.

const MARGIN_PX = 36;
const SMALLEST_VIEW_M = { action: 20, estimate: 0.1, everything: 20 };
const RECENT_POINTS = 100;
const LONGEST_SCALE_PX = 140;
const ARROW = [[13, 0], [-8, 7], [-4, 0], [-8, -7]];
const DIAMOND = [[7, 0], [0, 7], [-7, 0], [0, -7]];
const CROSS = [[[-7, 0], [7, 0]], [[0, -7], [0, 7]]];

const svg = document.getElementById("map");

export function drawMap({ map, fenced }, shores, view) {
  const { toPixels, pixelsPerMetre } = fit(inView(map, fenced ? shores : [], view), view);
  const vehicle = toPixels(map.vehicle);
  const waypoints = map.waypoint ? [toPixels(map.waypoint)] : [];
  const centres = map.targets.map(({ centre }) => toPixels(centre));

  svg.classList.toggle("charted", fenced || shores.length > 0);
  draw("water", shores.map((ring) => ring.map(toPixels)));
  draw("track", [[...map.track.map(toPixels), vehicle]]);
  draw("leg", waypoints.map((waypoint) => [vehicle, waypoint]));
  draw("waypoint", waypoints.map((waypoint) => symbol(DIAMOND, waypoint)));
  draw("ellipses", map.targets.map(({ ellipse }) => ellipse.map(toPixels)));
  draw("estimates", centres.flatMap((centre) => CROSS.map((arm) => symbol(arm, centre))));
  draw("vehicle", [symbol(ARROW, vehicle, map.yaw_rad)]);
  drawScale(pixelsPerMetre);
}

function inView(map, fence, view) {
  const ellipses = map.targets.flatMap(({ ellipse }) => ellipse);
  if (view === "estimate" && ellipses.length) return ellipses;
  const context = view === "everything" ? [map.track, ...fence] : [map.track.slice(-RECENT_POINTS)];
  return [map.vehicle, map.waypoint ?? map.vehicle, ...ellipses, ...context.flat()];
}

function fit(points, view) {
  const { width, height } = svg.getBoundingClientRect();
  const [east, north] = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const pixelsPerMetre = Math.min(
    (width - 2 * MARGIN_PX) / Math.max(east.span, SMALLEST_VIEW_M[view]),
    (height - 2 * MARGIN_PX) / Math.max(north.span, SMALLEST_VIEW_M[view]),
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

function symbol(shape, [x, y], yawRad = 0) {
  const [cos, sin] = [Math.cos(yawRad), Math.sin(yawRad)];
  return shape.map(([ahead, port]) => [x + ahead * cos - port * sin, y - ahead * sin - port * cos]);
}

function drawScale(pixelsPerMetre) {
  const longestM = LONGEST_SCALE_PX / pixelsPerMetre;
  const decadeM = 10 ** Math.floor(Math.log10(longestM));
  const lengthM = [5, 2, 1].map((step) => step * decadeM).find((each) => each <= longestM);
  const end = 16 + lengthM * pixelsPerMetre;
  draw("scale", [[[16, 28], [16, 34], [end, 34], [end, 28]]]);
  document.getElementById("scale-label").textContent = `${lengthM.toLocaleString("en")} m`;
}

function draw(id, lines) {
  const path = lines.map((line) => `M${line.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`)}`);
  document.getElementById(id).setAttribute("d", path.join(""));
}
