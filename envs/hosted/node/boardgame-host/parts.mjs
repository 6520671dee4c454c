// Guessing, for `ladderproof init`, which parts of `G` are secret, which are no part of play, and which are scores.
import { sameData } from "../boardgame/data.mjs";
import { codeFor, keysFor, valueAt } from "./keys.mjs";

/** While a game is explored its clock stands at this time, so that the parts which record it can be found. */
export const FROZEN_TIME = 1_700_000_000_123;
const FROZEN_TIME_TEXT = new Date(FROZEN_TIME).toISOString();
/** A shuffled list of so many items is taken for a deck, unless its name says otherwise. */
const DECK_SIZE = 10;
/** A `playerView` is taken to hide a part always if it does so in this fraction of the positions. */
const NEARLY_ALWAYS = 0.9;
const FEWEST_DECIDED_GAMES = 5;
const DECK = /deck|pile|bag|pool|stock|draw|shoe|secret|hidden|solution|answer/i;
const OPEN = /board|table|market|field|grid|map|row|cells|order|discard|name|colou?r|pos/i;
const RECORD = /^(\w*(log|history)|chat|messages)s?$/i;
const POINTS = /score|point|store|vp|gold|money|coins/i;

/** Whether this holds something for each of the `players`, by their ids. */
const isByPlayer = (value, players) =>
  Object.keys(value).length === players.length && players.every((id) => id in value);

/** Return `key` of `holder` with `{id}` in place of a player's id, if each player has such a key. */
function generalKey(holder, key, players) {
  if (isByPlayer(holder, players)) return "{id}";
  const [, stem, id] = /^(\D+)(\d)$/.exec(key) ?? [];
  return players.includes(id) && players.every((each) => stem + each in holder) ? `${stem}{id}` : key;
}

/**
 * Yield each part of `value` that is no mere container: its `path`, its `keys`, its `value` and any `owner`.
 * A list is one part, unless it has an item for each player.
 */
function* partsOf(value, players, { path = ["G"], keys = ["G"], owner = null } = {}) {
  const isObject = (each) => typeof each === "object" && each !== null;
  const holdsPlayers =
    Array.isArray(value) && owner === null && isByPlayer(value, players) && isNamedByPlayer(path.at(-1));
  if (!isObject(value) || (Array.isArray(value) && !holdsPlayers)) return yield { path, keys, value, owner };
  for (const key of Object.keys(value)) {
    const general = owner === null ? generalKey(value, key, players) : key;
    const place = { path: [...path, general], keys: [...keys, key], owner: general === key ? owner : key.at(-1) };
    yield* partsOf(value[key], players, place);
  }
}

/** A list may have as many items as there are players by chance, so its name must suggest it too. */
const isNamedByPlayer = (name) => /player|hand|seat/i.test(name) || POINTS.test(name);

/** Return the paths in these states' `G` that hold the time, or only a record of the game. */
export function guessIgnored(states) {
  const found = new Set();
  const visit = (value, path) => {
    const isTime = value === FROZEN_TIME || value === FROZEN_TIME_TEXT;
    if (isTime || (Array.isArray(value) && RECORD.test(path.at(-1)))) found.add(path.join("."));
    else if (typeof value === "object" && value !== null) {
      for (const key of Object.keys(value)) visit(value[key], [...path, /^\d+$/.test(key) ? "*" : key]);
    }
  };
  for (const { G } of states) visit(G, ["G"]);
  return [...found];
}

/**
 * Return `hidden`, and the paths that are `inPlainView`, from the snapshots at the `starts` of games and `later` in them.
 * A game's own `playerView` settles what is hidden. Without one, what luck lays out is judged by its name and size.
 */
export function guessSecrets(starts, later) {
  const [{ players }, hasView] = [starts[0], starts[0].constructor.serverHides];
  const hidden = hasView ? hiddenByView(later) : {};
  const inPlainView = new Set();
  for (const part of starts.flatMap(({ state }) => [...partsOf(state.G, players)])) {
    const path = part.path.join(".");
    if (path in hidden || starts.every(({ state }) => sameData(valueAt(state, part.keys), part.value))) continue;
    const isShown = (start) =>
      players.every((id) => sameData(valueAt(start.seenBy(id), part.keys), valueAt(start.state, part.keys)));
    const from = hasView ? null : likelyHiddenFrom(part);
    if (from) hidden[path] = from;
    else if (starts.every(isShown)) inPlainView.add(part.keys.filter((key) => !/^\d+$/.test(key)).join("."));
  }
  return { hidden, inPlainView: withFieldsJoined([...inPlainView], Object.keys(hidden)) };
}

/** Return `paths` with the fields of one object, such as a card's, named by that object, unless it holds `secrets`. */
function withFieldsJoined(paths, secrets) {
  const parentOf = (path) => path.slice(0, path.lastIndexOf("."));
  const holdsSecret = (parent) =>
    secrets.some((secret) => secret.split(/[.{]/)[1] === parent.split(".")[1].replace(/\d$/, ""));
  const isJoined = (parent) =>
    parent !== "G" && paths.filter((path) => parentOf(path) === parent).length > 1 && !holdsSecret(parent);
  return [...new Set(paths.map((path) => (isJoined(parentOf(path)) ? parentOf(path) : path)))];
}

function likelyHiddenFrom({ path, value, owner }) {
  const name = path.findLast((key) => key !== "{id}");
  const isFlat = Array.isArray(value) && !value.some(Array.isArray);
  const isDeck =
    DECK.test(name) && !/discard/i.test(name) && (isFlat || path.some((key) => /secret|hidden/i.test(key)));
  if (isDeck || (owner === null && path.some((key) => /secret|hidden|solution|answer/i.test(key)))) return "all";
  if (OPEN.test(name)) return null;
  return owner !== null ? "others" : isFlat && value.length >= DECK_SIZE ? "all" : null;
}

/** Return the parts that the game's `playerView` nearly always hides in these snapshots, as `hidden` lists them. */
function hiddenByView(snapshots) {
  const counts = new Map();
  for (const snapshot of snapshots) {
    for (const id of snapshot.players) {
      const seen = snapshot.seenBy(id);
      for (const { path, keys, value, owner } of partsOf(snapshot.state.G, snapshot.players)) {
        if (value == null || value.length === 0) continue;
        const own = counts.get(path.join(".")) ?? { owner: [], others: [] };
        counts.set(path.join("."), own);
        own[owner === id ? "owner" : "others"].push(!sameData(valueAt(seen, keys), value));
      }
    }
  }
  const isUsual = (flags) => flags.filter(Boolean).length >= NEARLY_ALWAYS * flags.length;
  const from = ({ owner, others }) => {
    const [fromOwner, fromOthers] = [isUsual(owner), isUsual(others)];
    return fromOthers ? (fromOwner ? "all" : "others") : fromOwner && owner.length ? "owner" : null;
  };
  return Object.fromEntries([...counts].map(([path, own]) => [path, from(own)]).filter(([, whom]) => whom));
}

/** Return the code of `ladderproof.scores`, if at these `ends` the `winners` always had most of something, or else null. */
export function guessScores(ends) {
  const decided = ends.filter(({ winners }) => winners?.length);
  if (decided.length < FEWEST_DECIDED_GAMES) return null;
  const { state, players } = decided[0].snapshot;
  const couldBe = ({ path, value, owner }) =>
    owner === "0" && typeof value === "number" && path.some((key) => POINTS.test(key));
  const picksWinners = ({ path }) =>
    decided.every(({ snapshot, winners }) => {
      const points = players.map((id) => valueAt(snapshot.state, keysFor(path, id)));
      return winners.every((id) => points[id] === Math.max(...points)) && new Set(points).size > 1;
    });
  const found = [...partsOf(state.G, players)].filter(couldBe).find(picksWinners);
  return found ? `({ G, ctx }) => range(ctx.numPlayers).map((id) => ${codeFor(found.path, "id")})` : null;
}
