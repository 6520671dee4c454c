"use strict";
const MOST_OPTIONS = 5;
let page, shared, featureRows, shown, game;
const unpacked = (async () => {
  page = await unpack("page-data").json();
  shared = await unpack("viewer-data").json();
  featureRows = new Float32Array(await unpack("viewer-rows").arrayBuffer());
})();

// `games` is a list of [label, game]. `replay` and `explain` are commands that lack only a number.
function openViewer(details) {
  shown = details;
  el("cell-title").textContent = details.title;
  el("cell-figures").textContent = details.figures;
  el("viewer").hidden = !details.games.length;
  el("replay").textContent = details.replay;
  el("kinds").replaceChildren(...details.games.map(([label], index) =>
    make("button", { className: "button", onclick: () => showGame(index) }, label)));
  el("kinds").hidden = details.games.length < 2;
  if (details.games.length) showGame(0);
  el("cell").showModal();
  el("next").focus();
}

function showGame(index) {
  game = shown.games[index][1];
  [...el("kinds").children].forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  el("ending").textContent = `Game ${game.number}: ${game.ending}.`;
  el("replay").textContent = `${shown.replay} --number=${game.number}`;
  el("ply").max = game.frames.length - 1;
  showPly(1);
}

const figure = (value) => String(Number(value.toPrecision(3)));

// The legal moves before this ply, best first, each as a sum of the table's rows.
function optionsAt(ply, seat) {
  if (!game.why[ply]) return [];
  const [moves, rows, played] = game.why[ply];
  const table = shared.tables[game.tables[seat]];
  const weights = table.weights[Number(ply > table.switch)];
  return moves.map((move, index) => {
    const [action, name] = shared.moves[move];
    const terms = weights.map((weight, row) => [weight * featureRows[rows[index] * weights.length + row], shared.features[row]]).filter(([points]) => points);
    const score = Number(terms.reduce((sum, [points]) => sum + points, 0).toPrecision(6));
    return { action, name, score, played: index === played, terms: terms.sort((a, b) => Math.abs(b[0]) - Math.abs(a[0])) };
  }).sort((a, b) => b.score - a.score || b.played - a.played);
}

function drawBoard(ply, options) {
  const cells = [], board = el("board"), changes = game.frames[ply][4];
  for (const frame of game.frames.slice(0, ply + 1)) {
    for (let i = 0; i < frame[4].length; i += 2) cells[frame[4][i]] = frame[4][i + 1];
  }
  board.className = game.columns ? "squares" : "";
  if (!game.columns) return board.replaceChildren(cells.join("\n").trimEnd());
  const squares = cells.map((owner) => make("i", { className: `seat${owner}` }));
  for (let i = 0; ply && i < changes.length; i += 2) squares[changes[i]].classList.add("last");
  for (const option of game.on_board ? options : []) {
    const low = options.at(-1).score, part = (option.score - low) / (options[0].score - low || 1);
    squares[option.action].textContent = Number(option.score.toPrecision(2));
    if (!option.played) squares[option.action].style.background = `hsl(150 45% ${95 - 33 * part ** 2}%)`;
  }
  const [across, down] = game.coordinates, label = (text) => make("span", {}, text);
  board.style.gridTemplateColumns = `20px repeat(${game.columns}, minmax(0, 1fr))`;
  board.replaceChildren(label(""), ...across.map(label),
    ...down.flatMap((name, row) => [label(name), ...squares.slice(row * game.columns, (row + 1) * game.columns)]));
}

function tellWhy(ply, seat, options) {
  const isChoice = ply > game.start + shared.opening, name = game.names[seat], isTable = isChoice && game.tables[seat] !== null;
  const sum = (terms) => terms.map(([points, row]) => `${points < 0 ? "−" : "+"} ${figure(Math.abs(points))} ${row}`).join(" ").replace(/^\+ /, "= ").replace(/^− /, "= −");
  const listed = options.filter((option, rank) => rank < MOST_OPTIONS || option.played);
  el("why").replaceChildren(...listed.map((option) => make("tr", { className: option.played ? "played" : "" },
    ...[option.name + (option.played ? " ✓" : ""), figure(option.score), sum(option.terms)].map((text) => make("td", {}, text)))));
  el("why-title").textContent =
    !ply ? "" :
    ply <= game.start ? "This move leads to the game's start position, which comes from your file." :
    !isChoice ? "The opening moves are random, so that games differ." :
    !isTable ? `${name} is no weights table, so it has no scores to show.` :
    !options.length ? "To keep this page small, it lacks this move's scores. This command prints them:" :
    `${name}'s scores for the best of ${options.length} moves${options.find((option) => option.played).score >= options[0].score - 1e-5 ? "" : ". Its temperature made it pass over the best"}:`;
  el("explain-box").hidden = !isTable;
  el("explain").textContent = isTable ? `${shown.explain} --number=${game.number} --ply=${ply - 1}` : "";
}

function showPly(wanted) {
  const last = game.frames.length - 1, ply = Math.min(Math.max(wanted, 0), last);
  const [seat, move, first, second] = game.frames[ply];
  const who = (s) => game.names[s] + (game.columns ? [" (blue)", " (orange)"] : [" (first)", " (second)"])[s];
  const options = optionsAt(ply, seat);
  el("move").textContent = ply ? `Move ${ply} of ${last}: ${who(seat)} plays ${move}` : "Start";
  el("score").textContent = shared.scored ? `Score: ${who(0)} ${first}, ${who(1)} ${second}` : "";
  el("ply").value = ply;
  drawBoard(ply, options);
  tellWhy(ply, seat, options);
}

const step = (by) => showPly(Number(el("ply").value) + by);
el("back").addEventListener("click", () => step(-1));
el("next").addEventListener("click", () => step(1));
el("ply").addEventListener("input", () => step(0));
el("cell").addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (by && !el("viewer").hidden && event.target !== el("ply")) {
    event.preventDefault();
    step(by);
  }
});
