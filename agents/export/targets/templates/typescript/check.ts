
// ---- The self-check. ----

interface VectorPosition {
  board: Board;
  seat: number;
  ply: number;
  seed: number;
  chance: number;
  /** Seats that choose at once have a move each, in rising order. A replay holds back those of an unfinished round. */
  moves: number[];
  legal: number[];
  features: number[][];
  points: number[];
  observation?: unknown;
  grid?: number[][];
  names?: string[];
  tiers: { name: TierName; scores: string[]; move: number }[];
  /** At each of these levels, the tier that makes this move. */
  levels?: { level: number; tier: TierName }[];
  /** What `analyse` gives, with its chances in thousandths. */
  analysis?: { moves: number[]; chances: number[] };
}

/** `nextLevel` works in floating point, so its last digit may differ between platforms. */
const LEVEL_TOLERANCE = 0.015;

/**
 * Hold this module to the parsed `.vectors.json` that came with it. Throws at the first difference.
 * With `newState` it replays each position in your rules, and holds those to the vectors as well.
 * Without it, it has to skip the moves of tiers that search. Of other tiers with a manner it checks the scores,
 * and skips the moves, as a `note` then says.
 */
export function checkVectors<A extends Action>(
  vectors: any,
  newState?: (board: any, seed: number) => AnyState<A>,
): { checked: number; skipped: number; note?: string } {
  if (![1, 2].includes(vectors?.format) || vectors.game !== GAME) {
    throw new RangeError(`these are not the vectors of an export for ${GAME}`);
  }
  for (const { seed, index, value } of vectors.draws) same("draw()", draw(seed, index), value);
  for (const { step, value } of vectors.odds) same("the odds", ODDS[step] ?? 0, value);
  for (const { scores, temperature, drawn, index } of vectors.picks) {
    same("pick()", pick(scores.map(BigInt), BigInt(temperature), drawn), index);
  }
  for (const { board, games, share, level } of vectors.nextLevels ?? []) {
    const found = nextLevel(games, share, board);
    if (!(Math.abs(found - level) < LEVEL_TOLERANCE)) same("nextLevel()", found, level);
  }
  const counts = { checked: 0, skipped: 0 };
  const scoresOnly = new Set<string>();
  const texts: MoveTexts = { ...vectors.moveTexts };
  for (const position of vectors.positions as VectorPosition[]) {
    const { board, chance, seed, ply } = position;
    const rules: AnyState<any> = newState ? rolling(chance, 0, () => newState(board, chance)) : recorded(position);
    const state = new InTurn(rules, seatingOf(position.tiers[0]!.name, board), chance);
    if (newState) replay(state, position, texts);
    const place = placeOf(position, texts);
    for (const { name, scores, move } of position.tiers) {
      const listed = seated(name, board, position.seat);
      const [own, manner] = [thinkerOf(name, listed), mannerOf(name, listed)];
      if (!newState && (own?.playouts || own?.simulations)) {
        counts.skipped++;
        continue;
      }
      const found = own?.playouts && !manner ? [] : finish(scorerOf(name, listed).scores(state, seed, ply));
      same(`the number of ${name}'s scores ${place}`, found.length, scores.length);
      scores.forEach((score, k) => {
        same(`${name}'s scores ${place}, for ${shownMove(position.legal[k]!, texts)}`, String(found[k]), score);
      });
      if (!newState && manner) {
        scoresOnly.add(name);
        counts.skipped++;
        continue;
      }
      const played = actionNumber(finish(decidedAction(name, board, state, seed, ply)));
      same(`${name}'s move ${place}`, shownMove(played, texts), shownMove(move, texts));
      counts.checked++;
    }
    for (const { level, tier } of position.levels ?? []) same(`the tier at level ${level} ${place}`, tierAt(level, board, seed, ply), tier);
    if (position.analysis && (newState || !levelsOn(board).analyst!.simulations)) {
      const { moves } = finish(analysisSteps(board, state, seed));
      const found = { moves: moves.map(({ action }) => actionNumber(action)), chances: moves.map(({ chance }) => Math.round(1000 * chance)) };
      same(`the analysis ${place}`, found, position.analysis);
    }
  }
  if (!scoresOnly.size) return counts;
  const note = `the scores of ${Array.from(scoresOnly).join(", ")} were checked, but not the moves: a manner needs your rules`;
  return { ...counts, note };
}

/** The text of each move that is no integer, by its number. */
type MoveTexts = { [number: number]: string };

function shownMove(number: number, texts: MoveTexts): string | number {
  return texts[number] ?? number;
}

function placeOf({ board, chance, moves }: VectorPosition, texts: MoveTexts): string {
  return `on board ${board}, from seed ${chance}, after the moves ${JSON.stringify(moves.map((move) => shownMove(move, texts)))}`;
}

function recorded(position: VectorPosition): GameState<number> {
  return {
    toMove: () => position.seat,
    legalActions: () => position.legal,
    actionFeatures: () => position.features,
    actionName: (action) => position.names![position.legal.indexOf(action)]!,
    observation: () => position.observation,
    grid: () => position.grid!,
    scores: () => position.points,
  };
}

/** Play a position's moves in the client's rules, and add the texts of its own moves to `texts`. */
function replay<A extends Action>(state: InTurn<A>, position: VectorPosition, texts: MoveTexts): void {
  const place = placeOf(position, texts);
  position.moves.forEach((move, ply) => {
    const action = (state.mover === null ? [] : legalOf(state)).find((each) => actionNumber(each) === move);
    if (action === undefined) throw new Error(`your rules don't allow move ${ply + 1} (${shownMove(move, texts)}), ${place}`);
    state.play(action);
  });
  same(`your toMove() ${place}`, state.mover, position.seat);
  for (const action of legalOf(state)) if (!Number.isInteger(action)) texts[actionNumber(action)] = actionText(action);
  const legal = position.legal.map((move) => shownMove(move, texts));
  same(`your legalActions() ${place}`, legalOf(state).map((action) => shownMove(actionNumber(action), texts)), legal);
  const rows = featuresOf(state);
  const counted = (row: number[]) => row.map((feature) => roundHalfToEven(feature * FEATURE_SCALE)).join();
  same(`the rows of your actionFeatures() ${place}`, rows.length, legal.length);
  position.features.forEach((row, k) => {
    if (counted(rows[k]!) !== counted(row)) same(`your actionFeatures() ${place}, for ${legal[k]}`, rows[k], row);
  });
  if (position.observation) same(`your observation() ${place}`, viewOf(state), position.observation);
}

/** Throw unless the values are equal as JSON data, in which the order of keys means nothing, and true is 1. */
function same(what: string, found: unknown, wanted: unknown): void {
  const text = (data: unknown) =>
    JSON.stringify(data, (_, value) => {
      if (ArrayBuffer.isView(value)) return Array.from(value as Int8Array);
      if (typeof value !== "object" || !value || Array.isArray(value)) return value === !!value ? +value : value;
      return Object.fromEntries(Object.keys(value).sort().map((key) => [key, value[key] ?? undefined]));
    });
  if (text(found) !== text(wanted)) throw new Error(`${what}: ${text(found)}, and not ${text(wanted)}`);
}
