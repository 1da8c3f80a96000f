"use strict";
const search = document.querySelector("[type=search]");
const rows = [...document.querySelectorAll(".mistake")].map((row) => {
  const texts = [...row.querySelectorAll("mark, .document")].map((part) => part.textContent);
  return { row, text: texts.join("\n").toLowerCase() };
});
const ticked = (name) =>
  [...document.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);

function filter() {
  const [kinds, types] = [ticked("kind"), ticked("type")];
  const wanted = search.value.trim().toLowerCase();
  for (const { row, text } of rows) {
    const typed = row.dataset.types.split(" ").some((type) => types.includes(type));
    row.hidden = !(typed && kinds.includes(row.dataset.kind) && text.includes(wanted));
  }
  document.getElementById("showing").textContent = rows.filter(({ row }) => !row.hidden).length;
}

document.addEventListener("input", filter);
window.addEventListener("pageshow", filter); // a browser may restore the ticks
