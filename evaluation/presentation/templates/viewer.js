"use strict";
const LONG_TEXT_LINES = 12;
let page, shared, featureRows, shown, game;
const unpacked = (async () => {
  page = await unpack("page-data").json();
  shared = await unpack("viewer-data").json();
  featureRows = new Float32Array(await unpack("viewer-rows").arrayBuffer());
})();

// `games` is a list of [label, game]. `replay` and `explain` are commands that lack only `gameFlags`.
async function openViewer(details) {
  await leaving;
  shown = details;
  el("cell-title").textContent = details.title;
  el("cell-figures").textContent = details.figures;
  el("viewer").hidden = el("steps-bar").hidden = !details.games.length;
  el("replay").textContent = details.replay;
  el("kinds").replaceChildren(...details.games.map(([label], index) =>
    make("button", { className: "button", onclick: () => showGame(index) }, label)));
  el("kinds").hidden = details.games.length < 2;
  if (details.games.length) showGame(0);
  if (!history.state?.viewer) history.pushState({ viewer: true }, "");
  el("cell").showModal();
  el("cell-body").scrollTop = 0;
  el("next").focus();
}

// A game has a `seat` if its matchup's first player took several in turn.
const gameFlags = () => `--number=${game.number}${game.seat ? ` --seat=${game.seat}` : ""}`;

function showGame(index) {
  game = shown.games[index][1];
  [...el("kinds").children].forEach((button, at) => button.setAttribute("aria-pressed", at === index));
  el("ending").textContent = `Game ${game.number}: ${game.ending}.`;
  el("replay").textContent = `${shown.replay} ${gameFlags()}`;
  el("ply").max = game.frames.length - 1;
  el("stage").className = game.columns ? "" : cellsAt(Infinity).length > LONG_TEXT_LINES ? "text long" : "text";
  el("board").className = game.columns ? "squares" : "";
  showPly(1);
}

const figure = (value) => String(Number(value.toPrecision(3)));
// Only a certainty should read as one, and a network has none.
const percent = (value) => (value < 0.5 ? "<1%" : value >= 99.5 ? ">99%" : `${Math.round(value)}%`);

// The squares' owners, or the lines of text, after this ply.
function cellsAt(ply) {
  const cells = [];
  for (const changes of game.frames.slice(0, ply + 1).map((frame) => frame.at(-1))) {
    for (let i = 0; i < changes.length; i += 2) cells[changes[i]] = changes[i + 1];
  }
  return cells;
}

// A line of words wraps, so that none is cut off. The lines of a drawing or a table shrink together.
function drawText(lines) {
  const isProse = (line) => /\p{L}{3}/u.test(line) && !/\S {3,}\S/.test(line);
  el("board").style.setProperty("--letters", Math.max(1, ...lines.map((line) => (isProse(line) ? 0 : line.length))));
  el("board").replaceChildren(...lines.join("\n").trimEnd().split("\n").map((line) =>
    make("div", { className: isProse(line) ? "prose" : "" }, line)));
}

function drawSquares(owners, ply, isNetwork) {
  const board = el("board"), changes = game.frames[ply].at(-1);
  const squares = owners.map((owner) => make("i", { className: `seat${owner}` }));
  for (let i = 0; ply && i < changes.length; i += 2) squares[changes[i]].classList.add("last");
  const ratings = (game.why[ply]?.squares?.split(",") ?? []).map(parseFloat), rated = ratings.filter(Number.isFinite);
  const low = Math.min(...rated), span = Math.max(...rated) - low || 1;
  ratings.forEach((rating, at) => {
    if (isNaN(rating) || (isNetwork && !rating)) return;
    squares[at].textContent = isNetwork ? `${rating}%` : rating;
    if (owners[at] < 0) squares[at].style.background = `hsl(150 45% ${93 - 31 * ((rating - low) / span) ** (isNetwork ? 0.5 : 2)}%)`;
  });
  const { across, down, columns } = game, label = (text) => make("span", {}, text);
  const rows = Array.from({ length: Math.ceil(owners.length / columns) }, (_, row) => squares.slice(row * columns, (row + 1) * columns));
  board.style.gridTemplateColumns = `${down.length ? "20px " : ""}repeat(${columns}, minmax(0, 1fr))`;
  board.style.setProperty("--shape", columns / rows.length);
  board.replaceChildren(...(down.length ? ["", ...across] : across).map(label),
    ...rows.flatMap((row, index) => (down.length ? [label(down[index]), ...row] : row)));
}

// A table's listed moves, each with its score as a sum of [points, feature] terms, largest first.
function tableOptions(why, table, ply) {
  const weights = table.weights[Number(ply > table.switch)];
  const term = ([points, feature]) => `${points < 0 ? "−" : "+"} ${figure(Math.abs(points))} ${shared.features[feature]}`;
  return why.details.map((row) => {
    const terms = weights.map((weight, feature) => [weight * featureRows[row * weights.length + feature], feature])
      .filter(([points]) => points).sort((a, b) => Math.abs(b[0]) - Math.abs(a[0]));
    const score = Number(terms.reduce((sum, [points]) => sum + points, 0).toFixed(6));
    return { terms, rating: figure(score), detail: terms.map(term).join(" ").replace(/^\+ /, "= ").replace(/^− /, "= −") };
  });
}

const networkOptions = (why) => why.details.map((preference) =>
  ({ terms: [], rating: percent(preference), detail: make("i", { style: `width:${preference}%` }) }));

function whyTitle(ply, name, player) {
  const why = game.why[ply];
  if (!ply) return "";
  if (ply <= game.start) return "This move leads to the game's start position, which comes from your file.";
  if (ply <= game.start + shared.opening) return "The opening moves are random, so that games differ.";
  if (!why) return `This page has no table or network for ${name}, so it can't say why.`;
  if (why.legal === 1) return "This was the only legal move.";
  const best = why.names.length < why.legal ? `the best of ${why.legal} moves` : `its ${why.legal} moves`;
  const search = !player.simulations ? "" : player.searches ? `, after a search of ${player.simulations} simulations` : ", before its search";
  const passed = !why.played ? "" : player.simulations && !player.searches ? ". It then chose another" : ". Its settings made it pass over the best";
  return `${player.value ? `How much ${name} likes` : `${name}'s scores for`} ${best}${search}${passed}:`;
}

function estimateText(estimate, player) {
  const seats = game.names.length, sides = game.sides.length;
  const company = seats === 1 ? "" : sides === 2 && seats === 2 ? ", against an opponent as good as itself" : ", among players as good as itself";
  const own = `This is the network's own estimate before the move${player.simulations ? " and any search" : ""}${company}`;
  if (player.value === "lead") {
    const points = Math.abs(estimate).toFixed(1);
    const lead = Number(points) ? `${points} points ${estimate > 0 ? "ahead" : "behind"}` : "level";
    const end = sides === 1 ? `with ${estimate.toFixed(1)} points` : lead;
    return [`It expects to finish ${end}.`, `${own}. It learned the score, and not its chance of winning.`];
  }
  const rough = player.value === "win" ? "" : " It is rough, since the network also values a large lead.";
  const ties = sides === 1 ? "" : sides === 2 ? " A draw counts as half." : ` An even chance is ${percent(100 / sides)}.`;
  return [`Its chance of winning: ${percent(100 * estimate)}.`, `${own}.${ties}${rough}`];
}

function tellWhy(ply, name, player) {
  const why = game.why[ply], table = why && shared.tables[player.table];
  const options = !why ? [] : table ? tableOptions(why, table, ply) : networkOptions(why);
  const rows = options.map(({ rating, detail }, index) => make("tr", { className: index === why.played ? "played" : "" },
    ...[shared.moves[why.names[index]] + (index === why.played ? " ✓" : ""), rating, detail].map((part) => make("td", {}, part))));
  // The move that was played comes first, so that a small screen always shows it.
  if (why) rows.unshift(...rows.splice(why.played, 1));
  el("why").className = table ? "sums" : "";
  el("why").replaceChildren(...rows);
  el("why-title").textContent = whyTitle(ply, name, player);
  el("estimate").hidden = !why || Boolean(table);
  if (!el("estimate").hidden) {
    const [estimate, caveat] = estimateText(why.estimate, player);
    el("estimate").replaceChildren(make("b", {}, estimate), make("small", {}, caveat));
  }
  const described = new Set(options.flatMap(({ terms }) => terms.map(([, feature]) => feature)).filter((feature) => shared.notes[feature]));
  el("notes").replaceChildren(...[...described].flatMap((feature) => [make("dt", {}, shared.features[feature]), make("dd", {}, shared.notes[feature])]));
  el("explain-box").hidden = !table;
  el("explain").textContent = table ? `${shown.explain} ${gameFlags()} --ply=${ply - 1}` : "";
}

// A seat's player, with its colour on a grid or else its seat, and its team if teams compete.
function who(seat) {
  if (game.names.length === 1) return game.names[seat];
  const hasTeams = game.sides.length > 1 && game.sides.length < game.names.length;
  const team = hasTeams ? `, team ${1 + game.sides.findIndex((side) => side.includes(seat))}` : "";
  return `${game.names[seat]} (${(game.columns ? shared.colours : game.seats)[seat]}${team})`;
}

function showPly(wanted) {
  const last = game.frames.length - 1, ply = Math.min(Math.max(wanted, 0), last);
  const [seat, move, ...scores] = game.frames[ply].slice(0, -1), player = game.players[seat] ?? {};
  const verb = game.sealed.includes(ply) || game.sealed.includes(ply - 1) ? "secretly chooses" : "plays";
  el("move").textContent = ply ? `Move ${ply} of ${last}: ${who(seat)} ${verb} ${shared.moves[move]}` : "Start";
  const seats = game.names.map((_, each) => (shared.scored ? `${who(each)} ${scores[each] ?? 0}` : who(each))).join(", ");
  el("score").textContent = shared.scored ? `Score: ${seats}` : game.names.length > 2 ? `Seats: ${seats}` : "";
  el("ply").value = ply;
  if (game.columns) drawSquares(cellsAt(ply), ply, Boolean(player.value));
  else drawText(cellsAt(ply));
  tellWhy(ply, game.names[seat], player);
}

// The open viewer is an entry in the browser's history, so that Back closes it and stays on the page.
let leaving, hasLeft;
if (history.state?.viewer) history.replaceState(null, "");
addEventListener("popstate", () => {
  hasLeft?.();
  if (!history.state?.viewer) el("cell").close();
  else if (shown) el("cell").showModal();
});
el("cell").addEventListener("close", () => {
  if (el("cell").open || !history.state?.viewer) return;
  leaving = new Promise((resolve) => (hasLeft = resolve));
  history.back();
});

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
