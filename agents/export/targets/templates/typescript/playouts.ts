
// ---- Search by random playouts: a ladder's `mcts` player. ----

/** A move, as the seat that made it sees it. */
interface Tried {
  visits: number;
  /** The sum of that seat's part of each game's pot. */
  points: number;
  /** The move was legal this many times. */
  offers: number;
  /** By seat, and then by the move's number. */
  replies: Map<number, Tried>[];
}

/** The numbers of Python's `random.Random(seed).random`, which is the Mersenne Twister. */
function uniforms(seed: number): () => number {
  const key = seed < 2 ** 32 ? [seed] : [seed % 2 ** 32, Math.floor(seed / 2 ** 32)];
  const words = new Uint32Array(624);
  const mixed = (at: number, factor: number) => Math.imul(words[at]! ^ (words[at]! >>> 30), factor);
  words[0] = 19650218;
  for (let k = 1; k < 624; k++) words[k] = mixed(k - 1, 1812433253) + k;
  for (let k = 0, at = 1; k < 624 + 623; k++) {
    const part = k % key.length;
    if (k < 624) words[at] = (words[at]! ^ mixed(at - 1, 1664525)) + key[part]! + part;
    else words[at] = (words[at]! ^ mixed(at - 1, 1566083941)) - at;
    if (++at === 624) [words[0], at] = [words[623]!, 1];
  }
  words[0] = 2 ** 31;
  let next = 0;
  const word = () => {
    const joined = (words[next]! & 0x80000000) | (words[(next + 1) % 624]! & 0x7fffffff);
    let y = (words[next] = words[(next + 397) % 624]! ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0));
    next = (next + 1) % 624;
    y ^= y >>> 11;
    y ^= (y << 7) & 0x9d2c5680;
    y ^= (y << 15) & 0xefc60000;
    return y ^ (y >>> 18);
  };
  return () => ((word() >>> 5) * 2 ** 26 + (word() >>> 6)) / 2 ** 53;
}

/** Near the natural logarithm, and the same on every machine. */
function roughLog(count: number): number {
  const exponent = 32 - Math.clz32(count);
  return 0.6931471805599453 * (exponent + 2 * (count / 2 ** exponent) - 2);
}

/** The index of the legal action that the tier's playouts favour. */
function playOut<A extends Action>(tier: Thinker, start: InTurn<A>, stream: number, plies: number): Steps<number> {
  const [playouts, uniform] = [tier.playouts!, uniforms(stream)];
  return andThen(playedOut(playouts, start, stream, uniform), (nodes) => () => {
    const merits = varies(tier, plies)
      ? levelled(nodes.map((node) => BigInt(node.visits)), tier, plies).map(Number)
      : nodes.map((node) => meritOf(node, playouts, start.seating));
    const most = Math.max(...merits);
    const best = merits.flatMap((merit, index) => (merit === most ? [index] : []));
    return best[Math.floor(uniform() * best.length)]!;
  });
}

/** For a tier with a manner: each legal action's score. */
function playoutScores<A extends Action>(playouts: number, start: InTurn<A>, stream: number): Steps<bigint[]> {
  const tried = playedOut(playouts, start, stream, uniforms(stream));
  return andThen(tried, (nodes) => () => nodes.map((node) => BigInt(meritOf(node, playouts, start.seating))));
}

/** A number that ranks moves by their visits, and then by their points. */
function meritOf(node: Tried, playouts: number, { pot }: Seating): number {
  return node.visits * (pot * playouts + 1) + node.points;
}

/** How each legal action fared in so many playouts, each of which is a step. */
function playedOut<A extends Action>(playouts: number, start: InTurn<A>, stream: number, uniform: () => number): Steps<Tried[]> {
  const any = <T>(items: readonly T[]) => items[Math.floor(uniform() * items.length)]!;
  const fresh = (): Tried => ({ visits: 0, points: 0, offers: 1, replies: [] });
  const { pot, aimsAtScore } = start.seating;
  const root = fresh();
  let totalScore = 0;

  function playOne(number: number): void {
    const state = start.copy(draw(stream, number));
    const path: [Tried, number][] = [];
    for (let node = root, seat; (seat = state.mover) !== null; ) {
      const [tried, untried] = [(node.replies[seat] ??= new Map<number, Tried>()), [] as A[]];
      let action!: A;
      let most = -1;
      for (const option of legalOf(state)) {
        const child = tried.get(actionNumber(option));
        if (!child) {
          untried.push(option);
          continue;
        }
        const doubt = Math.sqrt(roughLog(++child.offers) / child.visits);
        const promise = child.points / (pot * child.visits) + 0.7 * doubt;
        if (promise > most || (promise === most && uniform() < 0.5)) [action, most] = [option, promise];
      }
      if (untried.length) tried.set(actionNumber((action = any(untried))), fresh());
      path.push([(node = tried.get(actionNumber(action))!), seat]);
      state.play(action);
      if (untried.length) break;
    }
    for (let ply = 0; state.mover !== null; ply++) {
      if (ply === 100000) throw new RangeError("a random game did not end");
      state.play(any(legalOf(state)));
    }

    // With no rival, failures differ too: one that scores above the mean gets half the pot.
    let consolation = 0;
    if (aimsAtScore) {
      needed(state.rules.scores, "scores");
      const score = leadOf(state, 0);
      if (score * number > totalScore) consolation = pot / 2;
      totalScore += score;
    }
    const points = pointsOf(state);
    for (const [node, seat] of path) {
      node.visits++;
      node.points += points[seat] || consolation;
    }
  }

  let played = 0;
  return () => {
    if (played < playouts) return void playOne(played++);
    return legalOf(start).map((action) => root.replies[start.mover!]?.get(actionNumber(action)) ?? fresh());
  };
}
