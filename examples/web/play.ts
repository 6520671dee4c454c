// A person against the exported ladder. It draws any game that has a grid() or a render().
import { MyGame } from "./rules";
import { type Action, actionNumber, BUILD, chooseAction, GAME, type GameState, TIER_NAMES, type TierName } from "./runs/build/export/tiers";

type State = GameState & { render?(seat: number): string };

const BOARD = MyGame.defaultBoards[0];

const [tier, first] = ["tier", "first"].map((id) => document.getElementById(id) as HTMLSelectElement);
const [board, moves, news] = ["board", "moves", "news"].map((id) => document.getElementById(id)!);
const name = document.getElementById("name") as HTMLInputElement;
const anySeed = () => Math.floor(Math.random() * 2 ** 53);
let thinking: ReturnType<typeof setTimeout> | undefined;

// Games are kept in this browser as JSON Lines, for `ladderproof people` and `ladderproof fit`.
const LOG = `ladderproof log of ${GAME}`;
let leave = () => {};

function start(): void {
  leave();
  // The opponent keeps one seed for the whole game, apart from that of the game's own chance.
  const [chance, seed, person, opponent] = [anySeed(), anySeed(), Number(first.value), tier.value as TierName];
  const state: State = new MyGame(BOARD).newState(chance);
  const played: number[] = [];
  leave = () => {};

  function play(action: Action): void {
    if (state.toMove() === person) leave = () => log("quit");
    state.play!(action);
    played.push(actionNumber(action));
    carryOn();
  }

  function log(result: string): void {
    const who = { format: 1, game: GAME, build: BUILD, person: name.value.trim() || "me", opponent, board: BOARD, seat: person };
    const row = { ...who, result, seed: chance, moves: played, time: new Date().toISOString() };
    localStorage.setItem(LOG, `${localStorage.getItem(LOG) ?? ""}${JSON.stringify(row)}\n`);
    leave = () => {};
  }

  function carryOn(): void {
    const seat = state.toMove() ?? null;
    draw(state, person);
    moves.replaceChildren(...(seat === person ? Array.from(state.legalActions(), button) : []));
    if (seat === null) {
      const winner = state.winner!() ?? null;
      news.textContent = winner === null ? "A draw." : winner === person ? "You won." : `${opponent} won.`;
      log(winner === null ? "draw" : winner === person ? "win" : "loss");
    } else if (seat === person) {
      news.textContent = "Your move.";
    } else {
      news.textContent = `${opponent} is thinking.`;
      // The pause lets the page draw first. For a slow search, call this in a Web Worker.
      thinking = setTimeout(() => play(chooseAction(opponent, BOARD, state, seed, played.length)), 50);
    }
  }

  function button(action: Action): HTMLElement {
    const text = state.actionName?.(action) ?? (typeof action === "string" ? action : JSON.stringify(action));
    const made = element("button", text);
    made.onclick = () => play(action);
    if (typeof action === "number") made.style.setProperty("--number", String(action));
    return made;
  }

  clearTimeout(thinking);
  carryOn();
}

function draw(state: State, person: number): void {
  const grid = state.grid?.();
  board.className = grid ? "grid" : "";
  document.body.style.setProperty("--columns", String(grid?.[0].length ?? "auto-fill"));
  if (!grid) return board.replaceChildren(element("pre", state.render?.(person) ?? ""));
  const cell = (owner: number) => {
    const [mark, whose] = owner < 0 ? ["", "empty"] : owner === person ? ["●", "yours"] : ["▲", "theirs"];
    return Object.assign(element("span", mark), { className: whose, title: whose });
  };
  board.replaceChildren(...grid.flat().map(cell));
}

function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

tier.replaceChildren(...TIER_NAMES.map((name) => new Option(name, name)));
tier.onchange = first.onchange = document.getElementById("again")!.onclick = start;
addEventListener("pagehide", () => leave());
document.getElementById("save")!.onclick = () => {
  const href = URL.createObjectURL(new Blob([localStorage.getItem(LOG) ?? ""]));
  Object.assign(document.createElement("a"), { href, download: "games.jsonl" }).click();
};
start();
