// Playing with a boardgame.io game that has no `ladderproof` key, and writing one for it. This is `ladderproof init`.
import { movesOffered } from "../boardgame/candidates.mjs";
import { isPlainObject } from "../boardgame/data.mjs";
import { winnersNamedIn } from "../boardgame/endings.mjs";
import { adapt } from "../boardgame/rules.mjs";
import { draw } from "../draw.mjs";
import { MoveGuess, range } from "./arguments.mjs";
import { isIdentifier } from "./keys.mjs";
import { notesOn } from "./notes.mjs";
import { FROZEN_TIME, guessIgnored, guessScores, guessSecrets } from "./parts.mjs";

/** Exploring stops at the first of these limits. A game that is not over after the last is given up. */
const [MOST_GAMES, MOST_MOVES, MOST_MILLISECONDS, MOST_MOVES_IN_GAME] = [8, 1500, 15_000, 600];
/** If the first turn lasts this many moves, the interface must be what ends it. */
const ENDLESS_TURN = 40;
const [START_SAMPLES, ONE_IN_FOR_PARTS] = [12, 5];
/** A game for more than two is set up for this many, if it allows them. */
const USUAL_TABLE = 4;
const LINE_WIDTH = 120;

/** Return the names under which `module` exports something like a boardgame.io game, each game once. */
export function gamesIn(module) {
  const exported = Object.entries({ ...module.default, ...module });
  const isGame = (value) =>
    isPlainObject(value) && (value.moves || value.phases) && (value.setup || value.name || value.turn);
  const games = exported.filter(([, value]) => isGame(value)).sort(([name]) => (name === "default" ? 1 : -1));
  return games
    .filter(([, game], index) => games.findIndex(([, other]) => other === game) === index)
    .map(([name]) => name);
}

/** Random games in which every move's arguments are being guessed. */
class Exploration {
  /** This has the `MoveGuess` of each move that was offered, by name. */
  guesses = new Map();
  /** These are some snapshots from within games, and each finished game's last. */
  samples = [];
  ends = [];
  /** This says where a game first had no move that was accepted, if that happened. */
  stuckAt = null;
  interfaceEndsTurns = false;
  #moves = 0;
  #deadline = performance.now() + MOST_MILLISECONDS;

  /** The game's own `ai.enumerate` is used if it `listsMoves`. */
  constructor(Snapshot, listsMoves) {
    [this.Snapshot, this.listsMoves] = [Snapshot, listsMoves];
    for (let game = 0; game < MOST_GAMES && this.#moves < MOST_MOVES; game++) this.#play(game);
  }

  #play(seed) {
    let snapshot = this.Snapshot.start(seed);
    const firstTurn = snapshot.state.ctx.turn;
    const pick = (list) => list[draw(seed, this.#moves * 3 + list.length) % list.length];
    for (let moves = 0; moves < MOST_MOVES_IN_GAME && !snapshot.isOver; moves++, this.#moves++) {
      if (performance.now() > this.#deadline) return;
      if (moves % ONE_IN_FOR_PARTS === 0) this.samples.push(snapshot);
      const { turn, activePlayers, currentPlayer, phase } = snapshot.state.ctx;
      const choices = snapshot.activePlayers.flatMap((player) => this.#choicesOf(snapshot, player));
      const isEndless = !choices.length || (turn === firstTurn && moves >= ENDLESS_TURN);
      if (isEndless && !this.listsMoves && !activePlayers && moves && snapshot.players.length > 1)
        this.interfaceEndsTurns = true;
      if (this.interfaceEndsTurns) choices.push({ player: currentPlayer, options: [{ event: "endTurn", args: [] }] });
      const { player, options } = pick(choices) ?? {};
      const next = options && snapshot.tryAfter(player, pick(options));
      if (!next) {
        this.stuckAt ??= `after ${moves} moves${phase ? `, in the phase ${phase}` : ""}`;
        return;
      }
      snapshot = next;
    }
    if (snapshot.isOver) this.ends.push(snapshot);
  }

  /** Return the `player` with the legal `options` of each move that has some. */
  #choicesOf(snapshot, player) {
    const guessed = (name) => {
      if (!this.guesses.has(name)) this.guesses.set(name, new MoveGuess(name));
      return this.guesses.get(name).legalOptions(snapshot, player);
    };
    const byMove = this.listsMoves
      ? [[...snapshot.options(player).values()]]
      : movesOffered(this.Snapshot.library, snapshot.state.ctx, player).map(guessed);
    return byMove.filter((options) => options.length).map((options) => ({ player, options }));
  }
}

/** Stop the clock at a time that can be recognised wherever the game stores it. */
function freezeClock() {
  globalThis.Date = class extends Date {
    constructor(...given) {
      super(...(given.length ? given : [FROZEN_TIME]));
    }

    static now = () => FROZEN_TIME;
  };
}

/**
 * Play with `game`, and return the `lines` of its `ladderproof` key, and how many of its comments are `doubts`.
 * `players` has the `minPlayers` and `maxPlayers` that its project states elsewhere, if any.
 */
export function guessGlue(game, internal, players) {
  freezeClock();
  const entries = [];
  const add = (key, code, comment) => entries.push({ key, code, comment });
  const rulesWith = (more) => {
    const own = evaluated(entries);
    return new (adapt({ ...game, ladderproof: { ...own, ...more } }, internal))();
  };

  const { minPlayers = players.minPlayers ?? 2, maxPlayers = players.maxPlayers ?? minPlayers } = game;
  if (maxPlayers !== 2) {
    const seats = Math.max(minPlayers, Math.min(maxPlayers, USUAL_TABLE));
    const others = `For several numbers of players, write  boards: [${minPlayers}, ${seats}], seats: (board) => board`;
    add("seats", String(seats), minPlayers < seats ? others : undefined);
  }

  const listsMoves = typeof game.ai?.enumerate === "function";
  const rules = rulesWith(listsMoves ? {} : { args: {} });
  const Snapshot = rules.newState(0).position.real.constructor;
  const explored = new Exploration(Snapshot, listsMoves);
  const ignored = guessIgnored([...explored.samples, ...explored.ends].map(({ state }) => state));
  if (ignored.length) add("ignored", spaced(ignored), "These look like times or logs, which no player is shown.");
  if (!listsMoves) addArgs(add, explored, rulesWith);
  addSecrets(add, explored, ignored);
  addEnding(add, explored, rules);
  return { lines: linesOf(entries), doubts: countDoubts(entries) };
}

/** Add `args`. Each move that the checks of `check-game` find doubtful is mended, or gets their note. */
function addArgs(add, { guesses, interfaceEndsTurns, stuckAt, Snapshot }, rulesWith) {
  const unmet = { code: "null", comment: "Random games never came to this move. Give a list for each argument." };
  const entries = Snapshot.library.rules.moveNames.map((key) => ({ key, ...(guesses.get(key)?.entry() ?? unmet) }));
  if (interfaceEndsTurns)
    entries.push({ key: "endTurn", code: "[]", comment: "No move seems to end the turn, so this event does." });
  const notes = () => {
    const args = evaluated(entries);
    try {
      return notesOn(rulesWith({ args }), args);
    } catch {
      return []; // check-game meets the same fault, and shows the moves that led to it.
    }
  };
  const entryOf = (move) => entries.find(({ key }) => key === move);
  const firstNotes = notes();
  const undoing = firstNotes.filter(({ undoes }) => undoes);
  for (const { move } of undoing) {
    if (guesses.get(move)?.isYesOrNo) entryOf(move).code = "[[true]]";
    else if (/^(de|un)|cancel|clear/i.test(move))
      Object.assign(entryOf(move), { code: "null", comment: `${move} only undoes another move.` });
  }
  for (const { move, text, isHandled } of undoing.length ? notes() : firstNotes) {
    if (!isHandled) entryOf(move).comment = `${text[0].toUpperCase()}${text.slice(1)}.`;
  }
  for (const entry of entries) entry.comment &&= `${CHECK} ${entry.comment}`;
  add("args", entries, stuckAt && `${CHECK} A random game had no move that was accepted ${stuckAt}.`);
}

function addSecrets(add, { Snapshot, samples }, ignored) {
  const starts = range(START_SAMPLES).map((seed) => Snapshot.start(seed));
  const found = guessSecrets(starts, samples);
  const isKept = (path) => !ignored.includes(path);
  const [hidden, inPlainView] = [
    Object.entries(found.hidden).filter(([path]) => isKept(path)),
    found.inPlainView.filter(isKept),
  ];
  const why = Snapshot.serverHides
    ? "playerView hides these. Listing them lets a search deal them anew."
    : `${CHECK} Luck lays these out, and they look like secrets. Add any other that the interface hides.`;
  if (hidden.length) add("hidden", spaced(Object.fromEntries(hidden)), why);
  const doubt = `${CHECK} Luck lays these out too. If one is face down, move it to  hidden: { "G.part": "all" }`;
  if (inPlainView.length) add("inPlainView", spaced(inPlainView), Snapshot.serverHides ? undefined : doubt);
}

function addEnding(add, { ends }, rules) {
  const seating = { players: range(rules.seats).map(String), sideCount: rules.seats };
  const judged = ends.map((snapshot) => ({ snapshot, winners: winnersNamedIn(snapshot.state.ctx.gameover, seating) }));
  const unclear = judged.find(({ winners }) => !winners);
  const winner = "winner: ({ G, ctx }) => the winner's id, a list of ids, or null for a draw";
  if (unclear) {
    const ending = JSON.stringify(unclear.snapshot.state.ctx.gameover).slice(0, 100);
    add(null, null, `${CHECK} A game ended with ${ending}, which does not say who won. Add  ${winner}`);
  } else if (ends.length && judged.every(({ winners }) => !winners.length)) {
    const team = `teams: [${spaced(range(rules.seats))}]`;
    add(null, null, `${CHECK} Every random game was a draw. If the players co-operate, add  ${team},  and  ${winner}`);
  } else if (!ends.length) {
    add(
      null,
      null,
      `${CHECK} No random game ended. If yours never sets ctx.gameover, add  isOver: ({ G, ctx }) => true or false,  and  ${winner}`,
    );
  }
  const scores = guessScores(judged);
  if (scores) add("scores", scores, "The winner always had most of these, and knowing that speeds up learning.");
}

/** A comment that begins so is a doubt for the author. */
const CHECK = "Check:";

const countDoubts = (entries) =>
  entries.reduce(
    (count, { code, comment }) =>
      count + Boolean(comment?.startsWith(CHECK)) + (Array.isArray(code) ? countDoubts(code) : 0),
    0,
  );

/** Return the object that the code of these entries makes. */
const evaluated = (entries) => new Function("range", `return {\n${linesOf(entries).join("\n")}\n};`)(range);

/** Return JSON as a person would space it. */
const spaced = (value) =>
  JSON.stringify(value, null, 1).replace(/\n */g, " ").replace(/\[ /g, "[").replace(/ \]/g, "]");

/** Return the lines of an object's entries, each with a `key`, its `code` or inner entries, and any `comment` above. */
function linesOf(entries, indent = "  ") {
  return entries.flatMap(({ key, code, comment }) => {
    const words = comment
      ?.replace(/[\n\r\u2028\u2029]/g, " ")
      .match(RegExp(`\\S.{0,${LINE_WIDTH - indent.length - 4}}(?= |$)|\\S+`, "g"));
    const above = (words ?? []).map((line) => `${indent}// ${line.trimEnd()}`);
    if (key === null) return above;
    const head = `${indent}${isIdentifier(key) ? key : JSON.stringify(key)}: `;
    if (!Array.isArray(code)) return [...above, `${head}${code},`];
    const inner = linesOf(code, `${indent}  `);
    const oneLine = `${head}{ ${inner
      .map((line) => line.trim())
      .join(" ")
      .slice(0, -1)} },`;
    const fits = oneLine.length <= LINE_WIDTH && !code.some((entry) => entry.comment);
    return [...above, ...(fits ? [oneLine] : [`${head}{`, ...inner, `${indent}},`])];
  });
}
