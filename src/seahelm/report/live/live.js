// Asks for the state once a second, and says so when it cannot be had.

import { drawScene, legendOf, viewsOf } from "./scene.js";

const POLL_MS = 1000;
const PATIENCE_MS = 4000;
const PART_PATIENCE_MS = 60000;

const views = document.getElementById("views");
let shown = { state: null, parts: {}, at: new Date() };

async function read(path, patienceMs) {
  const response = await fetch(path, { signal: AbortSignal.timeout(patienceMs) });
  return response.json();
}

async function poll() {
  try {
    const state = await read("state.json", PATIENCE_MS);
    // Large parts, such as the chart, are fetched only when they have changed.
    const parts = {};
    for (const [name, edition] of Object.entries(state.editions)) {
      const same = String(edition) === String(shown.state?.editions[name]);
      parts[name] = same ? shown.parts[name] : await read(`${name}.json`, PART_PATIENCE_MS);
    }
    shown = { state, parts, at: new Date() };
    showWords(state);
    showViews(Object.keys(viewsOf(state, parts)));
    showMap();
  } catch {
    const since = shown.at.toLocaleTimeString();
    warn(`Stale: no answer from Seahelm since ${since}. The run has ended, or the network is down.`);
  }
  setTimeout(poll, POLL_MS);
}

function showWords(state) {
  const { title, stale, warnings, facts, links } = state;
  const list = document.getElementById("warnings");
  if (list.textContent !== warnings.join("")) {
    list.replaceChildren(...warnings.map((text) => element("p", text, "warning")));
  }
  const keys = Object.entries(legendOf(state)).map(([key, text]) => element("span", text, key));
  document.querySelector("figcaption").replaceChildren(...keys);
  document.title = document.querySelector("h1").textContent = title;
  document.getElementById("facts").replaceChildren(...facts.map(card));
  document.getElementById("links").replaceChildren(...links.map(card));
  warn(stale);
}

function showViews(labels) {
  if (views.textContent === labels.map((label) => ` ${label}`).join("")) return;
  const chosen = labels.includes(chosenView()) ? chosenView() : labels[0];
  const choice = (value) => {
    const radio = { type: "radio", name: "view", value, checked: value === chosen };
    const label = element("label", ` ${value}`);
    label.prepend(Object.assign(document.createElement("input"), radio));
    return label;
  };
  views.replaceChildren(...labels.map(choice));
}

function chosenView() {
  return views.elements.view?.value;
}

function showMap() {
  const { state, parts } = shown;
  if (state?.map) drawScene(state, parts, viewsOf(state, parts)[chosenView()]);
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
