// The person's games. They are kept in this browser as JSON Lines, for `ladderproof people` and `ladderproof fit`.
import { BUILD, GAME, nextLevel, type Board, type PlayedGame } from "./runs/build/export/tiers";

const LOG = `ladderproof log of ${GAME}`;
/** The adaptive opponent lets a person take this share of their games. */
const SHARE = 0.55;

export interface LoggedGame {
  person: string;
  opponent: string;
  /** A personality has no level. */
  level: number | undefined;
  board: Board;
  seat: number;
  result: "win" | "draw" | "loss" | "quit";
  seed: number;
  moves: number[];
  undos: number;
  hints: number;
}

export function logText(): string {
  return localStorage.getItem(LOG) ?? "";
}

export function log(game: LoggedGame): void {
  const row = { format: 1, game: GAME, build: BUILD, ...game, time: new Date().toISOString() };
  localStorage.setItem(LOG, `${logText()}${JSON.stringify(row)}\n`);
}

/** The level for a person's next game. Games with help, and those against another build, say nothing of it. */
export function levelFor(person: string, board: Board): number {
  const rows = logText().split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const counts = (row: LoggedGame & { build: string }) =>
    row.build === BUILD && row.person === person && row.board === board && row.level && !row.undos && !row.hints;
  return nextLevel(rows.filter(counts) as PlayedGame[], SHARE, board);
}
