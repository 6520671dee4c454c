
// ---- Who sits at the table, and what a finished game is worth to each seat. ----

/** A board's seats, grouped into sides. A side is the seats that win together. */
export interface Seating {
  readonly sides: readonly (readonly number[])[];
  /** By seat, the index of its side. */
  readonly sideOf: readonly number[];
  /** The winning sides share this many points, and all sides do in a draw. */
  readonly pot: number;
  /** At some point of the game, several seats choose at once. */
  readonly simultaneous: boolean;
  /** The game has one side and a score, so that one failure may be better than another. */
  readonly aimsAtScore: boolean;
}

/** Two opponents take turns on any board that lists no seating. */
const DUEL: Seating = { sides: [[0], [1]], sideOf: [0, 1], pot: 2, simultaneous: false, aimsAtScore: false };
const OUTCOME = { lost: -1, drawn: 0, won: 1 };

function seatingOf(tier: TierName, board: Board): Seating {
  return (thinkerOf(tier, board) ?? tableOf(tier, board)).seating ?? DUEL;
}

function areRivals({ sideOf }: Seating, seat: number, other: number): boolean {
  return sideOf[seat] !== sideOf[other];
}

/** A seat that the state's `method` gave, once it is known to be at the table. */
function checkedSeat({ sideOf }: Seating, given: unknown, method: string): number {
  const seat = Number(given);
  if (sideOf[seat] !== undefined) return seat;
  throw new RangeError(`${method}() must give a seat from 0 to ${sideOf.length - 1}, a list of those, or null, not ${given}`);
}

/** The sides that won a finished game. There are none in a draw, which is also when all rivals win. */
function winningSides<A extends Action>({ rules, seating }: InTurn<A>): number[] {
  const given = needed(rules.winner, "winner").call(rules) ?? [];
  const seats = typeof given === "object" ? Array.from(given) : [given];
  const named = seats.map((seat) => seating.sideOf[checkedSeat(seating, seat, "winner")]!);
  const sides = named.filter((side, k) => named.indexOf(side) === k);
  return sides.length > 1 && sides.length === seating.sides.length ? [] : sides;
}

/** How a finished game ended for `seat`. With one side, a game that nobody wins is lost. */
function outcomeOf<A extends Action>(state: InTurn<A>, seat: number): number {
  const [{ sides, sideOf }, winners] = [state.seating, winningSides(state)];
  if (winners.includes(sideOf[seat]!)) return OUTCOME.won;
  return winners.length || sides.length === 1 ? OUTCOME.lost : OUTCOME.drawn;
}

/** By seat, the part of the pot that its side takes from a finished game. */
function pointsOf<A extends Action>(state: InTurn<A>): number[] {
  const [{ sides, sideOf, pot }, winners] = [state.seating, winningSides(state)];
  if (!winners.length) return sideOf.map(() => (sides.length > 1 ? pot / sides.length : 0));
  return sideOf.map((side) => (winners.includes(side) ? pot / winners.length : 0));
}

/** The score of the side of `seat`, less the mean of the other sides'. A side's score is the mean of its seats'. */
function leadOf<A extends Action>({ rules, seating }: InTurn<A>, seat: number): number {
  const given = rules.scores?.();
  if (!given) return 0;
  const scores = typeof given === "number" ? [given] : given;
  const mean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  const bySide = seating.sides.map((side) => mean(side.map((each) => Number(scores[each]))));
  if (bySide.some(Number.isNaN)) throw new RangeError("scores() must give a number for each seat");
  const own = bySide.splice(seating.sideOf[seat]!, 1)[0]!;
  return bySide.length ? own - mean(bySide) : own;
}
