
// ---- A tier's manner: the rules' marks, then what it notices, then what it never plays, and last its scores. ----

/** The habits that a tier follows on top of its scores, and what they need to know of the measured game. */
export interface Manner {
  /** The chance, in millionths, that at a move the tier looks for a win and for a threat. */
  readonly noticing: number;
  /** A look tries only this many moves of a position, those with the best scores. */
  readonly sight: number;
  /** By seat, the numbers and names of moves that are made only to win, to stop a win, or for want of any other. */
  readonly never: readonly (readonly (number | string)[])[];
  /** The tier obeys the marks that the rules give to this name, unless it is empty. */
  readonly marks: string;
  /** The game has no luck and no secrets. */
  readonly exact: boolean;
  /** The game would be exact, but for its simultaneous moves. */
  readonly onlyChoicesAreSecret?: boolean;
  readonly hasScore: boolean;
  /** Without names of its own, a move is called by its text. */
  readonly hasNames: boolean;
}

/** A few moves, each with the seat that makes it. */
type MoveLine<A> = readonly { readonly seat: number; readonly action: A }[];

/** After the first move of a turn, a look tries at most this many further moves in all. */
const MOST_FOLLOW_UPS = 100;
/** A look follows a turn, which is all the moves that one seat makes in a row, for at most this many moves. */
const LONGEST_TURN = 6;
/** With luck or secrets, a line must win in this many copies of the position. */
const REDRAWS = 5;
/** This index in a move's stream of numbers is past any that a search uses. */
const LOOK_STREAM = 2 ** 21;
const LOOK_DRAWS = { noticing: 0, copy: 1, firstRedraw: 2 };
/** What a move lets the opponent do, which is whichever seat of another side moves next. A tier that notices prefers the lowest. */
const DANGER = { none: 0, allowsWin: 1, losesAtOnce: 2 };

function mannerOf(tier: TierName, listed: Board): Manner | undefined {
  return (thinkerOf(tier, listed) ?? tableOf(tier, listed)).manner;
}

/** The move of a tier that has a manner. Below, a move of the real position is its index in `legal`. */
function manneredAction<A extends Action>(manner: Manner, scorer: Scorer<A>, state: InTurn<A>, seed: number, ply: number): Steps<A> {
  requireMannerMethods(manner, state.rules);
  const legal = legalOf(state);
  if (legal.length === 1) return () => legal[0];
  return andThen(scorer.scores(state, seed, ply), (scores): Steps<A> => {
    const permitted = permittedMoves(manner, state, legal);
    const usual = usualMoves(manner, state, legal, permitted);
    const intended = usual[scorer.pickIndex(usual.map((move) => scores[move]!), seed, ply)]!;
    const lookSeed = draw(draw(seed, ply), LOOK_STREAM);
    const notices = draw(lookSeed, LOOK_DRAWS.noticing) % 1e6 < manner.noticing;
    if (!notices || permitted.length === 1) return () => legal[intended];

    // Take an obvious win.
    const lookout = lookoutOn(manner, state, lookSeed, (reply) => scorer.scoresAtAGlance(reply, ply + 1));
    const ranked = bestFirst(permitted, scores);
    const win = lookout.winningMove(ranked.map((move) => legal[move]!));
    if (win !== undefined) return () => win;

    // If the intended move is dangerous, seek a safer one, among the usual moves before the rest. Each is a step.
    let [safest, least] = [intended, lookout.danger(legal[intended]!)];
    const usualSet = new Set(usual);
    const others = ranked.filter((move) => move !== intended);
    const untried = [...others.filter((move) => usualSet.has(move)), ...others.filter((move) => !usualSet.has(move))];
    return () => {
      const move = untried.shift();
      if (least === DANGER.none || move === undefined) return legal[safest];
      const danger = lookout.dangerAtBest(legal[move]!);
      if (danger < least) [safest, least] = [move, danger];
      return undefined;
    };
  });
}

/** Throw at the first move, and not at some rare one, if the state lacks a method that the manner calls. */
function requireMannerMethods<A extends Action>(manner: Manner, state: AnyState<A>): void {
  if (manner.marks) needed(state.actionMark, "actionMark");
  if (manner.hasNames && manner.never.flat().some((move) => typeof move === "string")) needed(state.actionName, "actionName");
  if (!manner.noticing) return;
  needed(state.play, "play");
  needed(state.winner, "winner");
  if (manner.hasScore) needed(state.scores, "scores");
  if (!manner.exact && !manner.onlyChoicesAreSecret) needed(state.searchCopy, "searchCopy");
}

/** The moves marked "always" if there are any, else those not marked "never", else all. */
function permittedMoves<A extends Action>(manner: Manner, state: InTurn<A>, legal: readonly A[]): number[] {
  const all = legal.map((_, move) => move);
  if (!manner.marks) return all;
  const marks = legal.map((action) => markFor(markOf(state, action), manner.marks));
  const [always, notNever] = [all.filter((move) => marks[move] === "always"), all.filter((move) => marks[move] !== "never")];
  return always.length ? always : notNever.length ? notNever : all;
}

/** What a mark asks of `tier`, whatever the case of its name. */
function markFor(mark: unknown, tier: string): unknown {
  let word = mark;
  if (mark && typeof mark === "object") {
    const entries: [string, unknown][] = mark instanceof Map ? Array.from(mark) : Object.entries(mark);
    word = entries.find(([name]) => name.toLowerCase() === tier.toLowerCase())?.[1];
  }
  if (word === null || word === undefined || word === "never" || word === "always") return word;
  throw new RangeError(`actionMark() must give "never", "always", null, or those by tier, not ${JSON.stringify(word)}`);
}

/** The permitted moves less those that the tier never plays, if any remain. */
function usualMoves<A extends Action>(manner: Manner, state: InTurn<A>, legal: readonly A[], permitted: number[]): number[] {
  const never = manner.never[state.mover!]!;
  if (!never.length) return permitted;
  const bansNames = never.some((move) => typeof move === "string");
  const shownName = (action: A) => (manner.hasNames ? String(nameOf(state, action)) : actionText(action));
  const isBanned = (action: A) => never.includes(actionNumber(action)) || (bansNames && never.includes(shownName(action)));
  const usual = permitted.filter((move) => !isBanned(legal[move]!));
  return usual.length ? usual : permitted;
}

/** Indices into `scores`, highest score first. Equals keep their order. */
function bestFirst(moves: readonly number[], scores: readonly bigint[]): number[] {
  return [...moves].sort((a, b) => Number(scores[b]! - scores[a]!));
}

/**
 * The looks of the seat to move in `start`, which is never changed. A win is obvious if a short look finds its line,
 * and the line still wins each time that the seat's unknowns are drawn anew. `glance` scores the opponent's replies.
 */
function lookoutOn<A extends Action>(manner: Manner, start: InTurn<A>, lookSeed: number, glance: (reply: InTurn<A>) => bigint[]) {
  const own = start.mover!;
  const { seating } = start;
  /** In a game for one, each move is a turn. */
  const longestTurn = seating.sideOf.length > 1 ? LONGEST_TURN : 1;
  const copySeed = draw(lookSeed, LOOK_DRAWS.copy);
  /** The opponent's winning lines so far. Most moves that fail to block meet the same one. */
  const threats: MoveLine<A>[] = [];
  const turnGoesOn = (state: InTurn<A>) => state.mover === own && longestTurn > 1;

  function tried(state: InTurn<A>, action: A): InTurn<A> {
    const copy = state.copy(copySeed);
    copy.play(action);
    return copy;
  }

  /** Whether `line` can be played from the start, with this `outcome` for the seat that looks, in every fresh copy. */
  function alwaysEnds(line: MoveLine<A>, outcome: number): boolean {
    for (let number = 0; number < (manner.exact ? 1 : REDRAWS); number++) {
      if (!endsIn(start.copy(draw(lookSeed, LOOK_DRAWS.firstRedraw + number)), line, outcome)) return false;
    }
    return true;
  }

  function endsIn(copy: InTurn<A>, line: MoveLine<A>, outcome: number): boolean {
    for (const { seat, action } of line) {
      if (copy.mover !== seat) return false;
      const twin = legalOf(copy).find((each) => each === action || (typeof each === "object" && actionText(each) === actionText(action)));
      if (twin === undefined) return false;
      copy.play(twin);
      if (copy.mover === null) return outcomeOf(copy, own) === outcome;
    }
    return false;
  }

  /** A line that begins with one of `first`, and with which `seat` obviously wins in this turn. `before` led to `from`. */
  function winningLine(from: InTurn<A>, seat: number, first: readonly A[], before: MoveLine<A>): MoveLine<A> | undefined {
    const branches: { lead: number; line: MoveLine<A>; state: InTurn<A> }[] = [];
    let branch = { lead: 0, line: [] as MoveLine<A>, state: from };
    let actions = first.slice(0, manner.sight);
    const ownOutcome = seat === own ? OUTCOME.won : OUTCOME.lost;
    let followUpsLeft = Math.min(manner.sight, MOST_FOLLOW_UPS);
    for (;;) {
      // Stop at the first move that wins, and keep those after which the turn goes on.
      for (const action of actions) {
        const [state, line] = [tried(branch.state, action), [...branch.line, { seat, action }]];
        const hasWon = state.mover === null && outcomeOf(state, seat) === OUTCOME.won;
        if (hasWon && alwaysEnds([...before, ...line], ownOutcome)) return line;
        if (state.mover === seat && line.length < longestTurn) {
          branches.push({ lead: manner.hasScore ? leadOf(state, seat) : 0, line, state });
        }
      }
      if (!branches.length || !followUpsLeft) return undefined;

      // Go on from the largest lead. Of equal leads, take the one that was reached first.
      branch = branches.reduce((best, each) => (each.lead > best.lead ? each : best));
      branches.splice(branches.indexOf(branch), 1);
      actions = legalOf(branch.state).slice(0, followUpsLeft);
      followUpsLeft -= actions.length;
    }
  }

  /** The danger in `state`, where `line` has ended the turn or the game. */
  function dangerIn(state: InTurn<A>, line: MoveLine<A>): number {
    if (state.mover === null) {
      if (seating.aimsAtScore) return DANGER.none; // To stop with a good score may be the best that can be done.
      return outcomeOf(state, own) === OUTCOME.lost && alwaysEnds(line, OUTCOME.lost) ? DANGER.losesAtOnce : DANGER.none;
    }
    if (!areRivals(seating, state.mover, own)) return DANGER.none;
    if (threats.some((threat) => alwaysEnds([...line, ...threat], OUTCOME.lost))) return DANGER.allowsWin;
    const legal = legalOf(state);
    const replies = legal.length > manner.sight ? bestFirst(legal.map((_, k) => k), glance(state)).map((k) => legal[k]!) : legal;
    const threat = winningLine(state, state.mover, replies, line);
    if (threat) threats.push(threat);
    return threat ? DANGER.allowsWin : DANGER.none;
  }

  return {
    /** The first move of an obvious win in this turn. `actions` are tried in their order. */
    winningMove: (actions: readonly A[]): A | undefined => winningLine(start, own, actions, [])?.[0]!.action,

    /** What a move lets the opponent do, which is nothing yet if the same seat moves again. */
    danger(action: A): number {
      const after = tried(start, action);
      return turnGoesOn(after) ? DANGER.none : dangerIn(after, [{ seat: own, action }]);
    },

    /** As `danger`, but a turn that goes on is safe only if one further move ends it safely. */
    dangerAtBest(action: A): number {
      const [after, line] = [tried(start, action), [{ seat: own, action }]];
      if (!turnGoesOn(after)) return dangerIn(after, line);
      const endsSafely = (followUp: A) => {
        const end = tried(after, followUp);
        return end.mover !== own && dangerIn(end, [...line, { seat: own, action: followUp }]) === DANGER.none;
      };
      return legalOf(after).slice(0, MOST_FOLLOW_UPS).some(endsSafely) ? DANGER.none : DANGER.allowsWin;
    },
  };
}
