// What random games show to be wrong with a game's `ladderproof` key.
import { argumentCount, IDLE, LEGAL, movesOffered, NONSENSE, REFUSED, THROWS } from "../boardgame/candidates.mjs";
import { sameData } from "../boardgame/data.mjs";
import { GameError } from "../boardgame/errors.mjs";
import { textOf } from "../boardgame/options.mjs";
import { Path } from "../boardgame/paths.mjs";
import { randomPositions } from "../boardgame/sampling.mjs";

/** Random play stops at these many moves, when it looks for doubtful moves and for the parts that are named. */
const [MOVES_FOR_NOTES, MOVES_FOR_PARTS] = [200, 3000];
/** Notes are only advice, so a slow game gets those that can be found in this time. */
const MILLISECONDS_FOR_NOTES = 3000;
/** In each position, this many of the legal moves are followed to see whether another undoes them. */
const MOVES_FOLLOWED = 4;
/** No interface would send these as an argument. */
const ABSURD_VALUES = [9999, "nonsense"];

/** Yield up to `most` positions of random games in which someone is to move. */
function* positionsOf(rules, most) {
  let count = 0;
  for (const position of randomPositions(rules.newState(0).position.real.constructor)) {
    if (position.mover !== null) yield position;
    if (++count === most) return;
  }
}

/** Throw if a path in `hidden` names nothing, since a misspelt one would leave its secret in view. */
export function requireHiddenParts(rules, hidden) {
  let missing = Object.keys(hidden).map((text) => new Path(text, "hidden"));
  for (const { real } of positionsOf(rules, MOVES_FOR_PARTS)) {
    missing = missing.filter((path) => !path.placesIn(real.data()).length);
    if (!missing.length) return;
  }
  const problem = `ladderproof.hidden names ${missing[0].text}, which no random game had`;
  const keys = Object.keys(rules.newState(0).state.G).join(", ");
  throw new GameError(`${problem}: check its spelling, or remove it. G has ${keys}`, "hidden");
}

/** Return each doubt about the moves that `args` gives: the `move`, a `text`, and whether it `undoes` or `isHandled`. */
export function notesOn(rules, args) {
  const moves = new Map();
  const about = (name) => moves.get(name) ?? moves.set(name, { verdicts: new Set() }).get(name);
  const deadline = performance.now() + MILLISECONDS_FOR_NOTES;
  for (const { known, mover } of positionsOf(rules, MOVES_FOR_NOTES)) {
    if (performance.now() > deadline) break;
    const [{ library }, { ctx }] = [known.constructor, known.state];
    for (const name of movesOffered(library, ctx, mover)) {
      about(name).isUnlisted ||=
        typeof args !== "function" && !(name in args) && argumentCount(library, ctx, name, mover) > 0;
    }
    for (const option of known.candidates(mover).filter(({ move }) => move)) {
      const trials = known.trials(mover);
      const [found, verdict] = [about(option.move), trials.verdictOn(option)];
      found.verdicts.add(verdict);
      found.thrown ??= trials.firstThrow;
      if (verdict === NONSENSE) found.nonsense ??= option;
      if (verdict === LEGAL && isFixedList(args[option.move])) found.absurd ??= absurdFormOf(option, trials);
    }
    for (const [option, undoing] of undoingPairs(known, mover))
      about(undoing.move ?? undoing.event).undoes ??= [option, undoing];
  }
  return [...moves].flatMap(([move, found]) => doubtsOn(move, found).map((doubt) => ({ move, ...doubt })));
}

const isFixedList = (lists) => Array.isArray(lists) && lists.every(Array.isArray);

/** Return `option` with an absurd argument that the game accepts, or undefined if it accepts none. */
function absurdFormOf(option, trials) {
  const forms = option.args.flatMap((own, index) =>
    typeof own === "boolean" ? [] : ABSURD_VALUES.map((value) => ({ ...option, args: option.args.with(index, value) })),
  );
  return forms.find((form) => trials.verdictOn(form) === LEGAL);
}

/** Yield each `[option, undoing]` of `player` after which the game stands just as it did, in the same turn. */
function* undoingPairs(snapshot, player) {
  const standing = JSON.stringify(snapshot.standing());
  const usesNoDice = (after) => sameData(after.state.plugins.random.data, snapshot.state.plugins.random.data);
  const inTurn = (before, option) => {
    const after = before.tryAfter(player, option);
    return after?.inSameTurnAs(snapshot) && usesNoDice(after) && after.activePlayers.includes(player) ? after : null;
  };
  for (const option of [...snapshot.options(player).values()].slice(0, MOVES_FOLLOWED)) {
    const after = inTurn(snapshot, option);
    for (const undoing of after?.options(player).values() ?? []) {
      if (JSON.stringify(inTurn(after, undoing)?.standing()) === standing) yield [option, undoing];
    }
  }
}

function doubtsOn(name, { isUnlisted, verdicts, thrown, nonsense, absurd, undoes }) {
  const doubts = [];
  const narrow = `make ladderproof.args.${name} a function that gives only what the interface would send`;
  if (isUnlisted) {
    const problem = `nobody plays ${name}, since ladderproof.args does not list its arguments`;
    doubts.push({ text: `${problem}. If that is meant, write  ${name}: null` });
  }
  if (thrown && verdicts.size === 1) {
    doubts.push({
      text: `nobody plays ${name}, since every candidate threw: ${textOf(thrown.option)} threw ${thrown.error}`,
    });
  }
  if (nonsense) {
    const problem = `the game accepts ${textOf(nonsense)} even where that leaves NaN or undefined in G`;
    doubts.push({ text: `${problem}. It is not played there`, isHandled: true });
  }
  if (absurd && ![THROWS, REFUSED, IDLE, NONSENSE].some((verdict) => verdicts.has(verdict))) {
    const problem = `the game accepts even ${textOf(absurd)}, and refused no candidate, so it trusts its interface`;
    doubts.push({ text: `${problem}. Unless all are always legal, ${narrow}` });
  }
  if (undoes) {
    const problem = `the move ${textOf(undoes[1])} only undoes ${textOf(undoes[0])}, so a bot could go on for ever`;
    doubts.push({ text: `${problem}. Leave one out with null, or ${narrow}`, undoes: true });
  }
  return doubts;
}
