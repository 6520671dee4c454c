"use strict";

// A cell is stored from its first player's side, and shown from the side of the row that was opened.
async function openTile(tile) {
  await unpacked;
  const board = tile.closest("[data-board]").dataset.board, panel = tile.closest("table").dataset;
  const seat = Number(panel.seat), isSolo = "solo" in panel, rowIndex = tile.parentElement.rowIndex - 1;
  const pair = [rowIndex, isSolo ? rowIndex : tile.cellIndex - 1];
  const [row, column] = pair.map((index) => page.players[index]);
  const cell = page.cells[[board, ...(seat ? pair.reverse() : pair)].join()];
  const kinds = { Typical: "typical", Best: seat ? "worst" : "best", Worst: seat ? "best" : "worst" };
  const where = page.boards[board] === "default" ? "" : `, ${page.boards[board]}`;
  openViewer({
    title: isSolo ? `${row}${where}` : `${row}, ${panel.role}, ${panel.company} ${column}${where}`,
    figures: cell.figures[seat],
    games: Object.entries(kinds).map(([label, kind]) => [label, cell.games[kind]]).filter(([, game]) => game),
    replay: `${page.replay} ${cell.flags}`,
    explain: `${page.explain} ${cell.flags}`,
  });
}

// Tab reaches a heatmap once, and the arrows move within it.
for (const table of document.querySelectorAll(".heat")) {
  const buttons = table.querySelectorAll("button");
  const reach = (wanted) => buttons.forEach((button) => (button.tabIndex = button === wanted ? 0 : -1));
  reach(buttons[0]);
  table.addEventListener("focusin", ({ target }) => reach(target));
  table.addEventListener("click", ({ target }) => target.closest("button") && openTile(target.closest("td")));
  table.addEventListener("keydown", (event) => {
    const move = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
    if (!move) return;
    const tile = event.target.closest("td");
    event.preventDefault();
    table.rows[tile.parentElement.rowIndex + move[0]]?.cells[tile.cellIndex + move[1]]?.querySelector("button")?.focus();
  });
}
