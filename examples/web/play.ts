// A person against the exported ladder. It draws any game that has a grid() or a render().
import { MyGame } from "./rules";
import { type Action, chooseAction, type GameState, TIER_NAMES, type TierName } from "./runs/build/export/tiers";

type State = GameState & { render?(seat: number): string };

const BOARD = MyGame.defaultBoards[0];

const [tier, first] = ["tier", "first"].map((id) => document.getElementById(id) as HTMLSelectElement);
const [board, moves, news] = ["board", "moves", "news"].map((id) => document.getElementById(id)!);
const anySeed = () => Math.floor(Math.random() * 2 ** 53);
let thinking: ReturnType<typeof setTimeout> | undefined;

function start(): void {
  const state: State = new MyGame(BOARD).newState(anySeed());
  // The opponent keeps one seed for the whole game, and `ply` counts both players' moves.
  const [person, seed] = [Number(first.value), anySeed()];
  let ply = 0;

  function play(action: Action): void {
    state.play!(action);
    ply++;
    carryOn();
  }

  function carryOn(): void {
    const seat = state.toMove() ?? null;
    draw(state, person);
    moves.replaceChildren(...(seat === person ? Array.from(state.legalActions(), button) : []));
    if (seat === null) {
      const winner = state.winner!() ?? null;
      news.textContent = winner === null ? "A draw." : winner === person ? "You won." : `${tier.value} won.`;
    } else if (seat === person) {
      news.textContent = "Your move.";
    } else {
      news.textContent = `${tier.value} is thinking.`;
      // The pause lets the page draw first. For a slow search, call this in a Web Worker.
      thinking = setTimeout(() => play(chooseAction(tier.value as TierName, BOARD, state, seed, ply)), 50);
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
    const [mark, name] = owner < 0 ? ["", "empty"] : owner === person ? ["●", "yours"] : ["▲", "theirs"];
    return Object.assign(element("span", mark), { className: name, title: name });
  };
  board.replaceChildren(...grid.flat().map(cell));
}

function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

tier.replaceChildren(...TIER_NAMES.map((name) => new Option(name, name)));
tier.onchange = first.onchange = document.getElementById("again")!.onclick = start;
start();
