// A person against the exported ladder, with hints, their chance of winning, an adaptive opponent, undo and a review.
import { Board, element, nameOf, type State } from "./board";
import { levelFor, log, type LoggedGame, logText } from "./log";
import { MyGame } from "./rules";
import {
  type Action, actionNumber, type Analysis, GAME, PERSONALITIES, review, startAction, startAnalysis,
  type Thinking, TIER_NAMES, type TierName, type TurningPoint,
} from "./runs/build/export/tiers";

const BOARD = MyGame.defaultBoards[0];
/** In the list of opponents, this stands for the adaptive one. No tier has such a name. */
const ADAPTIVE = "";
/** The opponent waits at least this many milliseconds, so that a person can follow, and a second tap finds no turn. */
const PAUSE = 350;

const byId = (id: string) => document.getElementById(id)!;
const [tier, first, name] = ["tier", "first", "name"].map((id) => byId(id) as HTMLInputElement);
const anySeed = () => Math.floor(Math.random() * 2 ** 53);
const percent = (chance: number) => `${Math.round(100 * chance)}%`;
const personsName = () => name.value.trim() || "me";

class Match {
  private readonly person = Number(first.value);
  /** The level is chosen once, and never changes within a game. */
  private readonly opponent = tier.value === ADAPTIVE ? levelFor(personsName(), BOARD) : (tier.value as TierName);
  /** The opponent keeps one seed for the whole game, apart from that of the game's own luck. */
  private readonly seeds = { luck: anySeed(), opponent: anySeed(), analysis: anySeed() };
  private moves: { seat: number; action: Action }[] = [];
  private state = this.stateAt(0);
  /** This has the analysis of the person's turns so far, by ply. */
  private analyses: Analysis[] = [];
  private thinking: Thinking<unknown> | undefined;
  private wantsHint = false;
  private help = { undos: 0, hints: 0 };
  private isLogged = false;

  private get opponentsName(): string {
    const { opponent } = this;
    return typeof opponent === "string" ? opponent : (TIER_NAMES[opponent - 1] ?? `level ${opponent}`);
  }

  private get isPersonsTurn(): boolean {
    return this.state.toMove() === this.person;
  }

  /** The ply of the person's last move, or -1 if they have made none. */
  private get plyToUndo(): number {
    return this.moves.map(({ seat }) => seat).lastIndexOf(this.person);
  }

  play(action: Action): void {
    this.moves.push({ seat: this.state.toMove()!, action });
    this.state.play!(action);
    void this.carryOn();
  }

  undo(): void {
    if (this.plyToUndo < 0) return;
    this.help.undos++;
    this.isLogged = false; // A game that had ended keeps its result, and what follows is another try.
    this.moves.length = this.plyToUndo;
    this.analyses.splice(this.moves.length + 1);
    this.state = this.stateAt(this.moves.length);
    void this.carryOn();
  }

  hint(): void {
    if (!this.isPersonsTurn || this.wantsHint) return;
    this.help.hints++;
    this.wantsHint = true;
    this.draw();
  }

  /** Stop all work, and log a game that the person has begun and not finished. */
  leave(): void {
    this.thinking?.cancel();
    if (this.plyToUndo >= 0) this.logAs("quit");
  }

  /** Do whatever the position calls for. Anything that an earlier one called for is cancelled. */
  async carryOn(): Promise<void> {
    this.thinking?.cancel();
    this.wantsHint = false;
    this.draw();
    if (this.state.toMove() == null) {
      const winner = this.state.winner!() ?? null;
      this.logAs(winner === null ? "draw" : winner === this.person ? "win" : "loss");
      await this.showReview();
    } else if (this.isPersonsTurn) {
      if (await this.analysisAt(this.moves.length)) this.draw();
    } else {
      const thinking = startAction(this.opponent, BOARD, this.state, this.seeds.opponent, this.moves.length);
      this.thinking = thinking;
      await Promise.all([thinking.inSlices(), new Promise((resume) => setTimeout(resume, PAUSE))]);
      if (thinking.result !== undefined) this.play(thinking.result);
    }
  }

  /** Return the analysis of the person's turn at `ply`, or undefined if it is cancelled. */
  private async analysisAt(ply: number): Promise<Analysis | undefined> {
    if (this.analyses[ply]) return this.analyses[ply];
    const thinking = (this.thinking = startAnalysis(BOARD, this.stateAt(ply), this.seeds.analysis));
    await thinking.inSlices();
    return thinking.result && (this.analyses[ply] = thinking.result);
  }

  private stateAt(ply: number): State {
    const state: State = new MyGame(BOARD).newState(this.seeds.luck);
    for (const { action } of this.moves.slice(0, ply)) state.play!(action);
    return state;
  }

  /** The squares that `action` changes at `ply`. It is tried in a copy, which knows no more than the person does. */
  private squaresOf(ply: number, action: Action): number[] {
    const copy = this.stateAt(ply).searchCopy?.(this.seeds.analysis);
    copy?.play!(action);
    return copy ? changedSquares(this.stateAt(ply), copy) : [];
  }

  private draw(): void {
    const { state, person, isPersonsTurn, opponentsName } = this;
    const ply = this.moves.length;
    const hint = this.wantsHint ? this.analyses[ply]?.moves[0].action : undefined;
    const hinted = hint === undefined ? [] : this.squaresOf(ply, hint);
    const last = ply ? changedSquares(this.stateAt(ply - 1), state) : [];
    board.draw(state, { person, last, hinted, isOpen: isPersonsTurn });

    let news = isPersonsTurn ? `Your move, against ${opponentsName}.` : `${capitalised(opponentsName)} is thinking.`;
    let chance = this.analyses[ply]?.chance;
    if (hint !== undefined) news = `Try ${nameOf(state, hint)}.`;
    if (state.toMove() == null) {
      const winner = state.winner!() ?? null;
      news = winner === null ? "A draw." : winner === person ? "You won." : `${capitalised(opponentsName)} won.`;
      chance = winner === null ? 0.5 : Number(winner === person);
    }
    byId("news").textContent = news;
    if (chance !== undefined || !ply) showChance(chance);
    // A button that is really disabled would drop the focus.
    byId("hint").setAttribute("aria-disabled", String(!isPersonsTurn));
    byId("undo").setAttribute("aria-disabled", String(this.plyToUndo < 0));
    byId("review").hidden ||= state.toMove() != null;
  }

  private async showReview(): Promise<void> {
    const turns: { ply: number; analysis: Analysis; action: Action }[] = [];
    for (const [ply, { seat, action }] of this.moves.entries()) {
      if (seat !== this.person) continue;
      const analysis = await this.analysisAt(ply);
      if (!analysis) return;
      turns.push({ ply, analysis, action });
    }
    const points = review(turns);
    byId("verdict").textContent = points.length ? "Where your game turned" : "No single move of yours turned this game.";
    byId("turns").replaceChildren(...points.map((point) => this.buttonFor(point, turns[point.turn].ply)));
    byId("review").hidden = false;
  }

  /** A button that shows a turning point on the board, or when it is pressed again, the end of the game. */
  private buttonFor({ turn, action, better, before, after }: TurningPoint, ply: number): HTMLElement {
    const [made, best] = [action, better].map((each) => nameOf(this.stateAt(ply), each));
    const text = `Your move ${turn + 1}, ${made}, took your chance from ${percent(before)} to ${percent(after)}.`;
    const button = element("button", `${text} A better move was ${best}.`);
    button.setAttribute("aria-pressed", "false");
    button.onclick = () => {
      const shows = button.getAttribute("aria-pressed") === "false";
      for (const each of Array.from(byId("turns").children)) each.setAttribute("aria-pressed", String(shows && each === button));
      if (!shows) return this.draw();
      const last = changedSquares(this.stateAt(ply), this.stateAt(ply + 1));
      board.draw(this.stateAt(ply + 1), { person: this.person, last, hinted: this.squaresOf(ply, better), isOpen: false });
      byId("news").textContent = `After your move ${turn + 1}. The ring marks a better one.`;
      showChance(after);
    };
    return button;
  }

  private logAs(result: LoggedGame["result"]): void {
    if (this.isLogged) return;
    this.isLogged = true;
    const { opponent } = this;
    const level = typeof opponent === "number" ? opponent : TIER_NAMES.indexOf(opponent) + 1 || undefined;
    const who = { person: personsName(), opponent: this.opponentsName, level, board: BOARD, seat: this.person };
    log({ ...who, result, seed: this.seeds.luck, moves: this.moves.map(({ action }) => actionNumber(action)), ...this.help });
  }
}

function changedSquares(before: State, after: State): number[] {
  const [old, now] = [before, after].map((state) => state.grid?.().flat() ?? []);
  return now.flatMap((owner, square) => (owner === old[square] ? [] : [square]));
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function showChance(chance: number | undefined): void {
  byId("chance").textContent = chance === undefined ? "" : percent(chance);
  byId("bar").style.width = percent(chance ?? 0.5);
}

let match: Match | undefined;
const board = new Board(byId("board"), byId("moves"), (action) => match?.play(action));

function start(): void {
  match?.leave();
  match = new Match();
  void match.carryOn();
}

// The person's name and choices are kept from visit to visit.
const opponents = [...TIER_NAMES, ...PERSONALITIES].map((each) => new Option(capitalised(each), each));
tier.replaceChildren(new Option("Adapts to you", ADAPTIVE), ...opponents);
for (const field of [tier, first, name]) {
  const [key, usual] = [`ladderproof ${field.id} in ${GAME}`, field.value];
  field.value = localStorage.getItem(key) ?? usual;
  if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
  field.addEventListener("input", () => localStorage.setItem(key, field.value));
}

const onSingleClick = (id: string, act: () => void) => (byId(id).onclick = (event) => event.detail > 1 || act());
onSingleClick("hint", () => match?.hint());
onSingleClick("undo", () => match?.undo());
onSingleClick("again", start);
onSingleClick("save", () => {
  if (!logText()) return void (byId("news").textContent = "Finish a game first, and then you can save it.");
  const href = URL.createObjectURL(new Blob([logText()]));
  Object.assign(document.createElement("a"), { href, download: "games.jsonl" }).click();
});
tier.onchange = first.onchange = start;
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof HTMLInputElement;
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  // Up and down are left to scroll the page, and every arrow to the lists.
  if (/^Arrow(Left|Right)$/.test(event.key) && !(event.target instanceof HTMLSelectElement)) board.focus();
  if (!/^[1-9hu]$/i.test(event.key)) return;
  event.preventDefault(); // In the list of opponents, H would choose Hard, and so start a new game.
  if (event.repeat) return;
  if (/^[1-9]$/.test(event.key)) board.playInColumn(Number(event.key) - 1);
  if (event.key.toLowerCase() === "h") match?.hint();
  if (event.key.toLowerCase() === "u") match?.undo();
});
addEventListener("pagehide", () => match?.leave());
addEventListener("pageshow", (event) => event.persisted && start());
start();
