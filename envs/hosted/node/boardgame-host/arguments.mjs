// Guessing what a move takes, for `ladderproof init`, by trying values on the game.
//
// A *family* is one idea of what an argument may be: `values(seen, isWide)` gives what to try, and `code(needed)` gives
// the glue's list for it, from the values that turned out to be needed.
import { runInThisContext } from "node:vm";
import { argumentCount, combinations, LEGAL } from "../boardgame/candidates.mjs";
import { GameError } from "../boardgame/errors.mjs";
import { codeFor, keysFor, valueAt } from "./keys.mjs";

/** Whole numbers are tried up to these limits, for a move with one such argument, with two, and with more. */
const WIDEST_RANGES = [500, 66, 12];
const [USUAL_RANGE, RANGE_MARGIN, GRID_SIDE, MOST_TEXTS, DEEPEST_LIST] = [120, 4, 10, 60, 4];
/** A move is tried widely at its first sightings, and then once in so many. It is given up after the last number. */
const [FIRST_SIGHTINGS, WIDE_ONE_IN, MOST_FRUITLESS_SEARCHES] = [3, 10, 25];
/** If the highest number was not needed this often, its range is made so many times as long. */
const [OFTEN, RARE_TOP_MARGIN] = [10, 1.5];
/** A list of `G` that is at most so many times as long as the numbers needed is taken to give their range. */
const NEAR_LENGTH_MARGIN = 1.25;
/** Only this many of a list's first items are searched for further lists. */
const ITEMS_LOOKED_INTO = 8;
const [MOST_TRIALS_AT_ONCE, MOST_SHAPES, MILLISECONDS_AT_ONCE] = [12_000, 24, 5000];

const NOT_PLAY =
  /chat|message|(set|change|update)\w*(name|colou?r|avatar)|resign|concede|surrender|undo|reset|restart|again|rematch|snapshot|debug|cheat/i;
const OWN_ID = /^(player_?(id|index|num)?|pid)$/i;
const ANY_ID = /player|opponent|victim/i;
const YES_OR_NO = /^(is|has|should|do|use|will)[A-Z_]|^(ready|status|accept|confirm|yes|hotseat|enabled?|keep)$/;
const COORDINATE = /^(x|y|row|col|column|r|c|q)$/i;
const OFFERED_LIST = /valid|legal|allowed|possible|available/i;

export const range = (length) => Array.from({ length }, (_, index) => index);

/** Yield the `keys` and the `list` of each array in `value`, without looking far into long ones. */
function* listsIn(value, keys = ["G"]) {
  if (typeof value !== "object" || value === null || keys.length > DEEPEST_LIST + 1) return;
  if (Array.isArray(value)) yield { keys, list: value };
  for (const key of Object.keys(value).slice(0, Array.isArray(value) ? ITEMS_LOOKED_INTO : undefined))
    yield* listsIn(value[key], [...keys, key]);
}

const fixedFamily = (code, values) => ({ values, code: () => code });
const BOOLEANS = fixedFamily("[true, false]", () => [true, false]);
const ID_TEXTS = fixedFamily("range(ctx.numPlayers).map(String)", ({ ctx }) => range(ctx.numPlayers).map(String));
const ID_NUMBERS = fixedFamily("range(ctx.numPlayers)", ({ ctx }) => range(ctx.numPlayers));

/** Return the family of the items of a list in `G`. Keys that end in the player's id are taken to be theirs. */
function itemsFamily(keys, playerID) {
  const general = keys.map((key) => key.replace(RegExp(`(?<!\\d)${playerID}$`), "{id}"));
  const values = (seen) => valueAt(seen, keysFor(general, seen.playerID)) ?? [];
  return fixedFamily(codeFor(general, "playerID"), values);
}

/** Return the family of the whole numbers from 0, for a move with `count` arguments that may be numbers. */
function numbersFamily(count) {
  const lengths = new Set();
  const family = {
    widest: WIDEST_RANGES[Math.min(count, WIDEST_RANGES.length) - 1],
    /** This is the highest number that was needed, and in how many candidates. */
    highest: 0,
    timesHighest: 0,
    record(value) {
      if (value > family.highest) [family.highest, family.timesHighest] = [value, 0];
      if (value === family.highest) family.timesHighest++;
    },
    values({ G }, isWide) {
      if (!isWide) return range(Math.min(family.highest + 1 + RANGE_MARGIN, family.widest));
      for (const { list } of listsIn(G)) lengths.add(list.length);
      const wanted = Math.max(...lengths, count === 1 ? USUAL_RANGE : GRID_SIDE, 2 * family.highest) + 2;
      return range(Math.min(wanted, family.widest));
    },
    isLength: (length) => lengths.has(length),
    code(needed) {
      const sorted = [...needed].sort((a, b) => a - b).filter((value) => value <= family.highest);
      const isSpaced =
        sorted.length > 2 && sorted[1] > 1 && sorted.every((value, index) => value === index * sorted[1]);
      if (isSpaced) return JSON.stringify(sorted).replaceAll(",", ", ");
      // Random games may have missed the highest numbers, and the game refuses any that are too high.
      const nearLengths = [...lengths].filter(
        (length) => length > family.highest && length <= NEAR_LENGTH_MARGIN * (family.highest + 1),
      );
      const margin = family.timesHighest < OFTEN ? RARE_TOP_MARGIN : 1;
      return `range(${nearLengths.length ? Math.min(...nearLengths) : Math.ceil(margin * (family.highest + 1))})`;
    },
  };
  return family;
}

/** Return the family of objects such as `{ x, y }`, which have these two `keys`. */
function gridFamily([first, second]) {
  const grid = (side) => range(side * side).map((k) => ({ [first]: k % side, [second]: Math.floor(k / side) }));
  return {
    values: () => grid(GRID_SIDE),
    code(needed) {
      const side = Math.max(...needed.flatMap(Object.values)) + 1;
      return `range(${side * side}).map((k) => ({ ${first}: k % ${side}, ${second}: Math.floor(k / ${side}) }))`;
    },
  };
}

/** Return the family of the short texts in a move's `source` and in `G`. */
function textsFamily(source) {
  const quoted = (text) => Array.from(text.matchAll(/["']([\w -]{1,30})["'](?!:)/g), (match) => match[1]);
  return {
    values: ({ G }) => [...new Set([...quoted(source), ...quoted(JSON.stringify(G))])].slice(0, MOST_TEXTS),
    code: (needed) => `[${needed.map((text) => JSON.stringify(text)).join(", ")}]`,
  };
}

/** Return the names of the parameters in a function's `source`, with "" for one that is taken apart. */
function parameterNames(source) {
  let [, list = ""] = /^[^(=]*\(([^]*)/.exec(source) ?? [];
  for (let last; last !== list;) [last, list] = [list, list.replace(/\{[^{}]*\}|\[[^[\]]*\]|\([^()]*\)/g, "")];
  return list
    .split(")")[0]
    .split(",")
    .map((text) => /^\s*([\w$]*)/.exec(text)[1]);
}

/** Return a stand-in for an argument, which adds to `keys` whatever a move reads of it. */
function spyOn(keys) {
  const get = (_, key) => (typeof key === "symbol" ? () => 0 : (keys.add(key), 0));
  return new Proxy(new (class Spy {})(), { get });
}

/** Return what `action` gives, or throw if it runs on, as a move that is given nonsense may. */
function withinTime(action) {
  globalThis.ladderproofAction = action;
  return runInThisContext("ladderproofAction()", { timeout: MILLISECONDS_AT_ONCE });
}

/** All that trials have shown of one move. */
export class MoveGuess {
  /** This has a family for each argument, once some values of those have been accepted. */
  shape = null;
  /** For each argument, this has the values that gave an outcome which no earlier candidate gave, by their text. */
  needed = [];
  #sightings = 0;
  #searches = 0;
  #hasHung = false;

  constructor(name) {
    this.name = name;
  }

  /** Try values on the move in this snapshot, and return the options that are legal. */
  legalOptions(snapshot, playerID) {
    if (NOT_PLAY.test(this.name) || this.#hasHung) return [];
    const seen = { ...snapshot.whole(), playerID };
    const isWide = ++this.#sightings <= FIRST_SIGHTINGS || this.#sightings % WIDE_ONE_IN === 0;
    try {
      if (this.shape) return withinTime(() => this.#tried(this.shape, snapshot, seen, isWide));
      if (!isWide && this.#searches >= MOST_FRUITLESS_SEARCHES) return [];
      this.#searches++;
      return withinTime(() => this.#search(snapshot, seen));
    } catch (error) {
      if (error?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      [this.#hasHung, this.shape] = [true, null];
      return [];
    }
  }

  /** Try one shape after another, keep the first of which the game accepts something, and return those options. */
  #search(snapshot, seen) {
    const { library } = snapshot.constructor;
    const move = library.rules.flow.getMove(seen.ctx, this.name, seen.playerID);
    const count = argumentCount(library, seen.ctx, this.name, seen.playerID);
    const first = library.takesOneContext ? 1 : 2;
    const source = String(move.move ?? move);
    const names = parameterNames(source);
    this.parameters = range(count).map((index) => names[first + index] || "?");
    const readKeys = this.parameters.map(() => new Set());
    snapshot.trials(seen.playerID).verdictOn({ move: this.name, args: readKeys.map(spyOn) });
    let shapes = [[]];
    this.parameters.forEach((name, index) => {
      const families = () => this.#familiesFor(name, [...readKeys[index]], seen, source);
      shapes = shapes.flatMap((shape) => families().map((family) => [...shape, family])).slice(0, MOST_SHAPES);
    });
    for (const shape of shapes) {
      this.needed = shape.map(() => new Map());
      const legal = this.#tried(shape, snapshot, seen, true);
      if (!legal.length) continue;
      // A game may accept an id in either form, and yet act on it in only one.
      const twin = shape.map((family) => (family === ID_TEXTS ? ID_NUMBERS : family));
      const rival = shape.includes(ID_TEXTS) ? this.#tried(twin, snapshot, seen, true) : [];
      const reach = (options) =>
        Math.max(...options.map((each) => partsChanged(snapshot.state.G, snapshot.after(seen.playerID, each).state.G)));
      const prefersTwin = rival.length > 0 && reach(rival) > reach(legal);
      this.shape = prefersTwin ? twin : shape;
      return prefersTwin ? rival : legal;
    }
    return [];
  }

  /** Return the likely families of an argument with this `name`, of which the move read `keys`, the likeliest first. */
  #familiesFor(name, keys, seen, source) {
    const { G, playerID } = seen;
    const lists = [...listsIn(G)].filter(({ list }) => list.length);
    if (keys.length === 2 && keys.every((key) => COORDINATE.test(key))) return [gridFamily(keys.sort())];
    // A list, such as several cards to trade, has too many forms to guess.
    if (keys.some((key) => key === "0" || (key in Array.prototype && !(key in String.prototype)))) return [];
    if (keys.length && !keys.some((key) => key in String.prototype)) {
      const fitting = lists.filter(({ list }) => list.every((item) => keys.every((key) => key in Object(item))));
      const isOwn = ({ keys: path }) => path.some((key) => key.endsWith(playerID));
      return fitting.sort((one, other) => isOwn(other) - isOwn(one)).map((each) => itemsFamily(each.keys, playerID));
    }
    if (keys.length) return [textsFamily(source)];
    if (YES_OR_NO.test(name)) return [BOOLEANS];
    const [ownText, ownNumber] = [
      fixedFamily("[playerID]", (each) => [each.playerID]),
      fixedFamily("[Number(playerID)]", (each) => [Number(each.playerID)]),
    ];
    if (OWN_ID.test(name)) return /index|num/i.test(name) ? [ownNumber, ownText] : [ownText, ownNumber];
    const offered = lists.filter((each) => OFFERED_LIST.test(each.keys.at(-1)) && this.parameters.length === 1);
    return [
      ...offered.map((each) => itemsFamily(each.keys, playerID)),
      ...(ANY_ID.test(name) ? [ID_TEXTS, ID_NUMBERS] : []),
      numbersFamily(this.parameters.filter((each) => !OWN_ID.test(each) && !YES_OR_NO.test(each)).length),
      textsFamily(source),
    ];
  }

  /** Return the legal options among the values of a `shape`, less those that repeat an outcome, and record them. */
  #tried(shape, snapshot, seen, isWide) {
    const lists = shape.map((family) => [...family.values(seen, isWide)]);
    if (lists.reduce((count, list) => count * list.length, 1) > MOST_TRIALS_AT_ONCE) return [];
    const [trials, outcomes, legal] = [snapshot.trials(seen.playerID), new Set(), []];
    for (const args of combinations(lists, this.name)) {
      const option = { move: this.name, args };
      const outcome = trials.verdictOn(option) === LEGAL && outcomeOf(snapshot, seen.playerID, option);
      if (!outcome || outcomes.has(outcome)) continue;
      outcomes.add(outcome);
      legal.push(option);
      args.forEach((value, index) => {
        this.needed[index].set(JSON.stringify(value), value);
        shape[index].record?.(value);
      });
    }
    this.#squareUp(shape);
    return legal.filter(({ args }) => args.every((value, index) => !(value > shape[index].highest)));
  }

  /** On a square board that is one list, a column that is too large passes for a square of the next row. */
  #squareUp(shape) {
    const areCoordinates =
      shape.length === 2 && shape.every((family, k) => family.isLength && COORDINATE.test(this.parameters[k]));
    const side = areCoordinates && range(WIDEST_RANGES[1]).findLast((each) => shape[0].isLength(each * each));
    if (side > 2 && shape.some(({ highest }) => highest >= side)) {
      for (const family of shape) Object.assign(family, { highest: side - 1, timesHighest: OFTEN });
    }
  }

  get isYesOrNo() {
    return this.shape?.length === 1 && this.shape[0] === BOOLEANS;
  }

  /** Return the move's entry in `ladderproof.args` as `code`, and any `comment` on it. */
  entry() {
    const call = `${this.name}(${this.parameters?.join(", ") ?? ""})`;
    const leftOut = (why) => ({
      code: "null",
      comment: `${why} Nobody plays it, unless you give a list for each argument.`,
    });
    if (NOT_PLAY.test(this.name)) return leftOut(`${this.name} does not look like a part of play.`);
    if (this.#hasHung) return leftOut(`${call} ran on for seconds with some of the values that were tried.`);
    if (!this.shape && this.parameters?.length) return leftOut(`The game accepted nothing that was tried for ${call}.`);
    if (!this.shape) return { code: "[]" };
    const endless = this.shape.findIndex(({ highest, widest }) => highest >= widest - 1);
    if (endless >= 0) return leftOut(`The game accepts any number at all as ${this.parameters[endless]} in ${call}.`);
    const lists = `[${this.shape.map((family, index) => family.code([...this.needed[index].values()])).join(", ")}]`;
    const read = ["G", "ctx", "playerID"].filter((name) => RegExp(`(?<![\\w."])${name}\\b`).test(lists));
    return { code: read.length ? `({ ${read.join(", ")} }) => ${lists}` : lists };
  }
}

/** Return how many of the numbers, texts and so on in `after` differ from those in `before`. */
function partsChanged(before, after) {
  if (typeof after !== "object" || after === null) return Number(before !== after);
  return Object.keys(after).reduce((count, key) => count + partsChanged(before?.[key], after[key]), 0);
}

/** Return where an option leads as text, or null if the game fails in the steps that follow the move. */
function outcomeOf(snapshot, player, option) {
  try {
    return JSON.stringify(snapshot.tryAfter(player, option)?.standing());
  } catch (error) {
    if (error instanceof GameError) throw error;
    return null;
  }
}
