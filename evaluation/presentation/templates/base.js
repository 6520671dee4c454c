"use strict";
// Names and game text only ever reach a page through textContent.
const el = (id) => document.getElementById(id);
const make = (tag, properties = {}, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

function unpack(id) {
  const bytes = Uint8Array.from(atob(el(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")));
}

document.querySelector("nav").append(...[...document.querySelectorAll("section[id]")].map((section) =>
  make("a", { href: `#${section.id}` }, section.dataset.name ?? section.querySelector("h2").textContent)));

for (const button of document.querySelectorAll(".command button")) {
  button.addEventListener("click", async () => {
    const code = button.previousElementSibling;
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code);
      button.textContent = "Ctrl+C";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

function sortBy(head) {
  const body = head.closest("table").tBodies[0];
  const way = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  const text = (row) => row.cells[head.cellIndex].textContent.trim();
  const number = (row) => parseFloat(text(row).replaceAll(",", ""));
  // Figures come first, whichever way they run. Words and blanks follow.
  body.append(...[...body.rows].sort((a, b) =>
    isNaN(number(a)) - isNaN(number(b)) || way * (number(a) - number(b) || text(a).localeCompare(text(b)))));
  for (const other of head.parentElement.cells) other.removeAttribute("aria-sort");
  head.setAttribute("aria-sort", way > 0 ? "ascending" : "descending");
}
for (const head of document.querySelectorAll(".figures thead th")) {
  if (head.textContent) head.replaceChildren(make("button", { onclick: () => sortBy(head) }, head.textContent));
}

for (const picker of document.querySelectorAll(".picker")) {
  const showPicked = () => {
    const picked = picker.querySelector(":checked").value;
    for (const part of picker.closest("section").querySelectorAll("[data-board]")) part.hidden = part.dataset.board !== picked;
  };
  picker.addEventListener("change", showPicked);
  showPicked();
}
