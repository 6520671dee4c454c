// The board of the page. It draws any game that has a grid() or a render(), and takes clicks and keys.
import { type Action, actionNumber, type GameState } from "./runs/build/export/tiers";

export interface State extends GameState {
  render?(seat: number): string;
  /** The move that a click on a square stands for. Without this, each move has a button. */
  actionAt?(row: number, column: number): Action;
  /** The squares of the line that won, counted row by row. */
  winningLine?(): number[];
}

/** What to draw besides the position. Squares are counted row by row. */
export interface Marks {
  person: number;
  last: number[];
  hinted: number[];
  /** Whether the person may move now. */
  isOpen: boolean;
}

const ARROWS: { [key: string]: [number, number] } = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export function element(tag: string, textContent: string): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent });
}

export function nameOf(state: State, action: Action): string {
  return state.actionName?.(action) ?? (typeof action === "string" ? action : JSON.stringify(action));
}

export class Board {
  /** These are kept from move to move, so that the focus stays where it is. */
  private squares: HTMLElement[] = [];
  private columns = 0;
  private state: State | undefined;
  private legal: Action[] = [];

  constructor(
    private area: HTMLElement,
    private buttons: HTMLElement,
    private onMove: (action: Action) => void,
  ) {
    area.addEventListener("keydown", (event) => this.moveFocus(event));
  }

  draw(state: State, { person, last, hinted, isOpen }: Marks): void {
    this.state = state;
    this.legal = isOpen ? Array.from(state.legalActions()) : [];
    const grid = state.grid?.();
    if (!(grid && state.actionAt)) this.drawButtons(state);
    if (!grid) return this.area.replaceChildren(element("pre", state.render?.(person) ?? ""));
    if (!this.squares.length) this.makeSquares(grid.length, grid[0].length);
    const winning = state.winningLine?.() ?? [];
    grid.flat().forEach((owner, square) => {
      const whose = owner < 0 ? "empty" : owner === person ? "yours" : "theirs";
      const marks = Object.entries({ last, hinted, winning }).flatMap(([mark, all]) => (all.includes(square) ? [mark] : []));
      const place = `Column ${(square % this.columns) + 1}, row ${Math.floor(square / this.columns) + 1}`;
      this.squares[square].className = ["square", whose, ...marks].join(" ");
      this.squares[square].setAttribute("aria-label", [place, whose, ...marks].join(", "));
    });
  }

  /** Play in a column, counted from 0, and in the row that has the focus. */
  playInColumn(column: number): void {
    if (column >= this.columns) return;
    this.playAt(this.focused - (this.focused % this.columns) + column);
  }

  /** Bring the focus back to the square that had it last. */
  focus(): void {
    if (this.squares.length) this.focusOn(this.focused);
  }

  private get focused(): number {
    return this.squares.findIndex((square) => square.tabIndex === 0);
  }

  private makeSquares(rows: number, columns: number): void {
    this.columns = columns;
    this.squares = Array.from({ length: rows * columns }, (_, square) => {
      const made = element("button", "");
      made.tabIndex = square === Math.floor(columns / 2) ? 0 : -1;
      made.onclick = (event) => event.detail > 1 || this.playAt(square);
      return made;
    });
    this.area.className = "grid";
    this.area.style.setProperty("--columns", String(columns));
    this.area.style.setProperty("--rows", String(rows));
    const numbers = Array.from({ length: columns }, (_, column) => element("small", String(column + 1)));
    for (const number of numbers) number.setAttribute("aria-hidden", "true");
    this.area.replaceChildren(...this.squares, ...numbers);
  }

  private drawButtons(state: State): void {
    // The old buttons stay while the opponent thinks, so that they can hand the focus on to the new ones.
    if (!this.legal.length) return this.buttons.querySelectorAll("button").forEach((each) => each.setAttribute("aria-disabled", "true"));
    const hadFocus = this.buttons.contains(document.activeElement);
    const made = this.legal.map((action) => {
      const button = element("button", nameOf(state, action));
      button.onclick = (event) => event.detail > 1 || this.play(action);
      return button;
    });
    this.buttons.replaceChildren(...made);
    if (hadFocus) made[0].focus();
  }

  private playAt(square: number): void {
    this.focusOn(square);
    const action = this.state?.actionAt?.(Math.floor(square / this.columns), square % this.columns);
    if (action !== undefined) this.play(action);
  }

  private play(wanted: Action): void {
    const action = this.legal.find((each) => actionNumber(each) === actionNumber(wanted));
    if (action !== undefined) this.onMove(action);
  }

  private moveFocus(event: KeyboardEvent): void {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [[down, across], from] = [ARROWS[event.key], this.squares.indexOf(event.target as HTMLElement)];
    const column = (from % this.columns) + across;
    const to = from + down * this.columns + across;
    if (column >= 0 && column < this.columns && this.squares[to]) this.focusOn(to);
  }

  /** Only one square is a stop for the Tab key. */
  private focusOn(square: number): void {
    this.squares.forEach((each, k) => (each.tabIndex = k === square ? 0 : -1));
    this.squares[square].focus({ preventScroll: true });
  }
}
