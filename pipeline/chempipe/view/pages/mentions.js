"use strict";
// Text enters the page through textContent alone.
const byId = (id) => document.getElementById(id);
const details = JSON.parse(byId("details").textContent);
const mentions = new Map();
let chosen = null;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function choose(mark) {
  for (const lit of document.querySelectorAll(".text .attended, .chosen")) {
    lit.classList.remove("attended", "chosen");
  }
  chosen = mark;
  byId("hint").hidden = Boolean(mark);
  byId("chosen").hidden = !mark;
  if (!mark) return;
  const { type, concepts, name, linkedBy, score, sentence, start, end, words, spans } =
    mentions.get(mark);
  mark.classList.add("chosen");
  byId("name").textContent = mark.textContent;
  byId("type").textContent = type;
  byId("type").className = `key ${mark.classList[0]}`;
  byId("score").textContent = score.toFixed(3);
  byId("preferred").textContent = name || "-";
  byId("linked").textContent = linkedBy ?? "-";
  byId("sentence").textContent = sentence ?? "-";
  byId("offsets").textContent = `${start} to ${end}`;
  const ids = concepts.map(([id, href]) =>
    element(href ? "a" : "span", { className: "id", href, target: "_blank" }, id));
  byId("ids").replaceChildren(...(ids.length ? ids : ["not linked"]));
  byId("attention").hidden = !words.length;
  const strongest = Math.max(...words.map(([, weight, places]) => weight / places.length));
  byId("attention").tBodies[0].replaceChildren(...words.map(([text, weight, places]) => {
    for (const place of places) {
      spans[place].classList.add("attended");
      spans[place].style.setProperty("--weight", weight / places.length / strongest);
    }
    const bar = element("div", { className: "bar" });
    bar.style.width = `${(100 * weight) / words[0][1]}%`;
    const times = element("span", { className: "quiet" }, places[1] ? ` ×${places.length}` : "");
    return element("tr", {},
      element("td", {}, element("bdi", {}, text), times),
      element("td", {}, bar),
      element("td", { className: "number" }, `${(100 * weight).toFixed(1)}%`));
  }));
}

document.querySelectorAll("article").forEach((article, number) => {
  const own = article.querySelectorAll("mark");
  const spans = article.querySelectorAll(".text span");
  own.forEach((mark, index) => mentions.set(mark, { ...details[number][index], spans }));
  article.addEventListener("click", ({ target }) => {
    if (target.matches("button")) own[target.value].focus();
    else if (target.closest(".text")) choose(target.closest("mark"));
  });
});

const marks = [...mentions.keys()];
document.addEventListener("focusin", ({ target }) => mentions.has(target) && choose(target));
document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) marks[marks.indexOf(chosen) + step]?.focus();
  else if (event.key === "Enter" && mentions.has(event.target)) choose(event.target);
  else if (event.key === "Escape") {
    chosen?.blur();
    choose(null);
  }
});
