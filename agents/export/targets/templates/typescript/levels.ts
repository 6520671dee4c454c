
// ---- The dial: levels between the tiers, and the level that suits a person. ----

/** What `build` or `levels` has measured on one board. */
interface BoardLevels {
  readonly board: Board;
  /** Each tier's strength, in thousandths of the log odds of a win. They rise. */
  readonly ratings: readonly number[];
  /** For each step, the odds that the upper tier makes a move halfway up it, in thousandths. */
  readonly odds: readonly number[];
  readonly analyst?: Analyst;
}

/** This index in a move's stream of numbers decides which of two tiers makes it. */
const LEVEL_STREAM = 2 ** 21 + 1;

function levelsOn(board: Board): BoardLevels {
  const found = LEVELS.find((known) => String(known.board) === String(board));
  if (!found) throw new RangeError(`there are no levels on board ${board}: they are on ${LEVELS.map((known) => known.board)}`);
  return found;
}

/** Return a level's step, counted from 0, and how many thousandths of it the level has climbed. */
function placeOnDial(level: number): [number, number] {
  if (!(level >= 1 && level <= TIER_NAMES.length)) {
    throw new RangeError(`a level is a number from 1 to ${TIER_NAMES.length}, not ${level}`);
  }
  const thousandths = Math.floor((level - 1) * 1000 + 0.5);
  return [Math.floor(thousandths / 1000), thousandths % 1000];
}

/** Between two tiers, each move is drawn to be the one's or the other's. */
function tierAt(level: number, board: Board, seed: number, ply: number): TierName {
  const [step, climbed] = placeOnDial(level);
  if (!climbed) return TIER_NAMES[step]!;
  const upper = climbed * levelsOn(board).odds[step]!;
  const isUpper = draw(draw(seed, ply), LEVEL_STREAM) % (upper + 1000 * (1000 - climbed)) < upper;
  return TIER_NAMES[step + Number(isUpper)]!;
}

/** One of a person's games. A `result` that is a number is their part of the win, from 0 to 1. */
export interface PlayedGame {
  readonly level: number;
  readonly result: "win" | "draw" | "loss" | "quit" | number;
}

/** A newcomer is first taken to be this far above the lowest tier, give or take at least `spread`, in log odds. */
const NEWCOMER = { rating: 0.85, spread: 1.5 };
/** People get better, so each game counts this much of the next. */
const FADING = 0.97;
/** A rating is sought up to `margin` beyond the dial at both ends, in so many `halvings`. */
const RATING_SEARCH = { margin: 8, halvings: 24 };

/**
 * The level for a person's next game, at which they should take this `share`. `games` are their earlier ones, oldest
 * first. Keep the level for the whole game.
 */
export function nextLevel(games: readonly PlayedGame[], share = 0.5, board: Board = LEVELS[0]?.board ?? "default"): number {
  if (!(share > 0 && share < 1)) throw new RangeError(`a share is a number between 0 and 1, such as 0.6, not ${share}`);
  const ratings = levelsOn(board).ratings.map((rating) => rating / 1000);
  const rivals = seatingOf(TIER_NAMES[0]!, board).sides.length - 1;
  if (!rivals) throw new RangeError("nextLevel() needs a game in which the tiers are a person's opponents");
  const results = games.map(({ level, result }, k) => {
    const [step, climbed] = placeOnDial(level);
    const won = typeof result === "number" ? result : { win: 1, draw: 1 / (rivals + 1), loss: 0, quit: 0 }[result];
    if (!(won >= 0 && won <= 1)) throw new RangeError(`a result is "win", "draw", "loss", "quit", or from 0 to 1, not ${result}`);
    const rating = ratings[step]! + (climbed && ((ratings[step + 1]! - ratings[step]!) * climbed) / 1000);
    return { toBeat: rating + Math.log(rivals), won, weight: FADING ** (games.length - 1 - k) };
  });

  // Bisect for the likeliest rating, under a normal prior around a newcomer's. The surplus is the person's wins, less
  // those that a rating predicts.
  const top = ratings[ratings.length - 1]!;
  const spread = Math.max(NEWCOMER.spread, top);
  let [low, high] = [-RATING_SEARCH.margin, top + RATING_SEARCH.margin];
  for (let halving = 0; halving < RATING_SEARCH.halvings; halving++) {
    const rating = (low + high) / 2;
    const surplus = results.reduce((sum, { toBeat, won, weight }) => sum + weight * (won - 1 / (1 + Math.exp(toBeat - rating))), 0);
    if (surplus > (rating - NEWCOMER.rating) / spread ** 2) low = rating;
    else high = rating;
  }

  // Find the level that stands far enough below that rating.
  const wanted = low - Math.log(share / (1 - share));
  const above = ratings.findIndex((rating) => rating > wanted);
  if (above <= 0) return above ? ratings.length : 1;
  const climbed = (wanted - ratings[above - 1]!) / (ratings[above]! - ratings[above - 1]!);
  return Math.floor(100 * (above + climbed) + 0.5) / 100;
}
