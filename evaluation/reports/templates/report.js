"use strict";
// Names and game text only ever reach the page through textContent.
const page = JSON.parse(document.getElementById("data").textContent);
const el = (id) => document.getElementById(id);
let cell, names, game;

function openCell(board, first, second) {
  cell = page.cells[[board, first, second].join()];
  names = [page.players[first], page.players[second]];
  el("cell-title").textContent = `${names[0]} (first) against ${names[1]}, ${page.boards[board]}`;
  el("cell-figures").replaceChildren();
  for (const [label, value] of cell.figures) {
    const row = el("cell-figures").insertRow();
    row.appendChild(document.createElement("th")).textContent = label;
    row.insertCell().textContent = value;
  }
  const kinds = Object.keys(cell.games);
  el("viewer").hidden = !kinds.length;
  el("replay").textContent = `ladderproof replay FOLDER ${cell.replay}`;
  if (kinds.length) showGame(kinds.includes("typical") ? "typical" : kinds[0]);
  el("cell").showModal();
}

function showGame(kind) {
  game = cell.games[kind];
  for (const button of el("kinds").children) {
    button.disabled = !(button.dataset.kind in cell.games);
    button.setAttribute("aria-pressed", button.dataset.kind === kind);
  }
  el("replay").textContent = `ladderproof replay FOLDER ${cell.replay} --number=${game.number}`;
  el("ply").max = game.frames.length - 1;
  showPly(game.frames.length - 1);
}

function showPly(wanted) {
  const last = game.frames.length - 1;
  const ply = Math.min(Math.max(wanted, 0), last);
  const [seat, move, first, second, changes] = game.frames[ply];
  const cells = [];
  for (const frame of game.frames.slice(0, ply + 1)) {
    for (let i = 0; i < frame[4].length; i += 2) cells[frame[4][i]] = frame[4][i + 1];
  }
  const board = el("board");
  board.className = game.columns ? "grid" : "";
  if (game.columns) {
    board.style.gridTemplateColumns = `repeat(${game.columns}, 1fr)`;
    board.replaceChildren(...cells.map((owner, index) => {
      const square = document.createElement("i");
      square.className = `seat${owner}`;
      square.classList.toggle("last", ply > 0 && changes.some((x, i) => i % 2 === 0 && x === index));
      return square;
    }));
  } else {
    board.textContent = cells.join("\n").trimEnd();
  }
  const who = (s) => names[s] + (game.columns ? [" (blue)", " (orange)"] : [" (first)", " (second)"])[s];
  const opening = ply <= page.opening ? ", a random opening move" : "";
  const played = ply ? `Move ${ply} of ${last}: ${who(seat)}, ${move}${opening}` : "Start";
  el("move").textContent = played + (page.scored ? `\n${who(0)} ${first}, ${who(1)} ${second}` : "");
  el("ply").value = ply;
}

const step = (by) => showPly(Number(el("ply").value) + by);
document.addEventListener("click", ({ target }) => {
  const square = target.closest(".heat button")?.parentElement;
  if (square) {
    const { board, seat } = square.closest("table").dataset;
    const pair = [square.parentElement.rowIndex - 1, square.cellIndex - 1];
    openCell(board, ...(seat === "0" ? pair : pair.reverse()));
  } else if (target.dataset.kind) {
    showGame(target.dataset.kind);
  }
});
el("back").addEventListener("click", () => step(-1));
el("next").addEventListener("click", () => step(1));
el("ply").addEventListener("input", () => step(0));
el("cell").addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !el("viewer").hidden && event.target !== el("ply")) step(by);
});
