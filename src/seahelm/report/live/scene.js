// The map: the chart and the vehicles, with a layer for each mission.

import { draw, drawMap, symbol, write } from "./map.js";

const HOME = [0, 0];
const COLOURS = 5;
const RECENT_POINTS = 100;
const ARROW = [[13, 0], [-8, 7], [-4, 0], [-8, -7]];
const DIAMOND = [[7, 0], [0, 7], [-7, 0], [0, -7]];
const SQUARE = [[-5, -5], [5, -5], [5, 5], [-5, 5], [-5, -5]];
const FLAG = [[0, 0], [0, 16], [10, 12], [0, 8]];
const CROSS = [[[-7, 0], [7, 0]], [[0, -7], [0, 7]]];
const SALTIRE = [[[-3, -3], [3, 3]], [[-3, 3], [3, -3]]];

const LEGENDS = {
  tracking: { estimate: "✚ Estimate and 95% ellipse" },
  collecting: {
    "vehicle route": "┄ Order of calls",
    afloat: "● Afloat",
    collected: "● Collected",
    unconfirmed: "○ Unconfirmed",
    lost: "✕ Ashore, given up or withdrawn",
    finish: "⚐ Finish",
  },
};

export const legendOf = ({ mission }) => ({
  vehicle: "▲ Vehicle and track",
  waypoint: "◆ Waypoint",
  ...LEGENDS[mission],
  home: "□ Home",
  shore: "▬ Fence or keep-out zone",
  closed: "▬ Closed by order",
  north: "North is up",
});

// By its name, the points that each view frames and its least width in metres.
export function viewsOf({ mission, map }, { chart, debris = {} }) {
  if (!map) return {};
  const { vehicles, targets } = map;
  const near = ({ position, waypoint }) => [position, waypoint ?? position];
  const ellipses = targets.flatMap(({ ellipse }) => ellipse);
  const routes = vehicles.flatMap((each) => [...near(each), ...each.route]);
  const action = [HOME, ...chart.finish, ...routes, ...ellipses];
  const rest = [vehicles.map(({ track }) => track), Object.values(debris), chart.fence].flat(2);
  const everything = [...action, ...rest];
  if (mission === "collecting") {
    return {
      "Boats and routes": [vehicles.length ? action : everything, 200],
      Everything: [everything, 200],
      ...Object.fromEntries(vehicles.map((each) => [`Boat ${each.name}`, [near(each), 200]])),
    };
  }
  const recent = [...routes, ...ellipses, ...(vehicles[0]?.track.slice(-RECENT_POINTS) ?? [HOME])];
  return {
    "Vehicle and target": [recent, 20],
    Estimate: ellipses.length ? [ellipses, 0.1] : [recent, 20],
    Everything: [everything, 20],
  };
}

export function drawScene({ map: { vehicles, targets } }, { chart, debris }, view) {
  drawMap(...view, (toPixels) => {
    const lines = (each) => each.map((line) => line.map(toPixels));
    for (const area of ["land", "zones", "closed", "fence"]) draw(area, lines(chart[area]));
    const flags = chart.finish.map((finish) => symbol(FLAG, toPixels(finish)));
    draw("harbours", [symbol(SQUARE, toPixels(HOME)), ...flags]);
    for (const each of vehicles) {
      draw(`track-${each.name}`, lines([[...each.track, each.position]]), `track ${styleOf(each)}`);
      draw(`route-${each.name}`, lines([[each.position, ...each.route]]), `route ${styleOf(each)}`);
    }
    if (debris) drawDebris(debris, toPixels);
    draw("ellipses", lines(targets.map(({ ellipse }) => ellipse)));
    draw("estimates", marks(CROSS, targets.map(({ centre }) => toPixels(centre))));
    for (const each of vehicles) drawVehicle(each, toPixels, vehicles.length > 1);
  });
}

function drawVehicle(vehicle, toPixels, named) {
  const { name, position, yaw_rad, waypoint } = vehicle;
  const [here, waypoints] = [toPixels(position), waypoint ? [toPixels(waypoint)] : []];
  draw(`leg-${name}`, waypoints.map((there) => [here, there]), "leg");
  draw(`waypoint-${name}`, marks([DIAMOND], waypoints), "waypoint");
  draw(`vehicle-${name}`, [symbol(ARROW, here, yaw_rad)], `vehicle ${styleOf(vehicle)}`);
  if (named) write(`name-${name}`, name, [here[0] + 11, here[1] - 11], `name ${styleOf(vehicle)}`);
}

// A line of no length with round ends is a dot, so one path holds thousands.
function drawDebris({ afloat = [], collected = [], unconfirmed = [], lost = [] }, toPixels) {
  const dots = (points) => points.map(toPixels).map((point) => [point, point]);
  draw("lost", marks(SALTIRE, lost.map(toPixels)), "lost");
  draw("collected", dots(collected), "dots collected");
  draw("unconfirmed", dots(unconfirmed), "dots unconfirmed");
  draw("holes", dots(unconfirmed), "dots");
  draw("afloat", dots(afloat), "dots afloat");
}

function marks(strokes, pixels) {
  return pixels.flatMap((pixel) => strokes.map((stroke) => symbol(stroke, pixel)));
}

function styleOf({ name, stale }) {
  return stale ? "stale" : `colour-${(name - 1) % COLOURS}`;
}
