// Asks for the state once a second, and says so when it cannot be had.

import { drawMap } from "./map.js";

const POLL_MS = 1000;
const PATIENCE_MS = 4000;
const CHART_PATIENCE_MS = 60000;

const views = document.getElementById("views");
let shown = { state: null, shores: [], at: new Date() };

async function read(path, patienceMs) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patienceMs) });
  return response.json();
}

async function poll() {
  try {
    const state = await read("state.json", PATIENCE_MS);
    // A run that starts afresh on the same port has another origin.
    const sameOrigin = String(state.map?.origin) === String(shown.state?.map?.origin);
    const shores = sameOrigin ? shown.shores : await read("chart.json", CHART_PATIENCE_MS);
    shown = { state, shores, at: new Date() };
    showWords(state);
    showMap();
  } catch {
    const since = shown.at.toLocaleTimeString();
    warn(`Stale: no answer from Seahelm since ${since}. The run has ended, or the network is down.`);
  }
  setTimeout(poll, POLL_MS);
}

function showWords({ title, stale, facts, links }) {
  document.title = document.querySelector("h1").textContent = title;
  document.getElementById("facts").replaceChildren(...facts.map(card));
  document.getElementById("links").replaceChildren(...links.map(card));
  warn(stale);
}

function showMap() {
  if (shown.state?.map) drawMap(shown.state, shown.shores, views.elements.view.value);
}

function warn(text) {
  Object.assign(document.getElementById("stale"), { textContent: text, hidden: !text });
}

function card({ label, value, detail, alarming }) {
  const box = element("div", "", alarming ? "alarming" : "");
  box.append(element("dt", label), element("dd", value), element("dd", detail, "detail"));
  return box;
}

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

views.addEventListener("change", showMap);
window.addEventListener("resize", showMap);
poll();
