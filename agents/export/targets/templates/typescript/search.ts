
// ---- A network's search. Values are in parts of 4096, for the seat that takes an edge. ----

interface SearchStyle {
  readonly exact: boolean;
  readonly exploration: number;
  readonly softness: number;
  readonly trust: number;
  readonly won: number;
  readonly win: number;
  readonly margin: number;
  readonly usual: number;
}

interface TreeNode<A extends Action> {
  state: GameState<A>;
  seat: number;
  above: Edge<A> | null;
  seen: number;
  edges: Edge<A>[];
}

interface Edge<A extends Action> {
  owner: TreeNode<A>;
  action: A;
  prior: number;
  guess: number;
  total: number;
  visits: number;
  proof: number | null;
  /** The key is what the next seat sees. Without luck or secrets there is one, under "". */
  children: Map<string, TreeNode<A>>;
}

/** Return what a finished game is worth to the first seat. */
function payoff<A extends Action>(style: SearchStyle, state: GameState<A>): number {
  const [winner, lead] = [needed(state.winner, "winner").call(state), leadOf(state)];
  const part = Math.floor((Math.floor(Math.abs(lead) * 1000 + 0.5) * style.margin) / style.usual);
  if (!style.win) return Math.min(part, 64 * 4096) * (lead > 0 ? 1 : -1);
  if (winner === null || winner === undefined) return 0;
  const sign = 1 - 2 * winner;
  return sign * (style.win + (sign * lead > 0 ? Math.min(part, 2 * style.margin) : 0));
}

function search<A extends Action>(
  style: SearchStyle,
  simulations: number,
  isVaried: boolean,
  network: Network,
  start: GameState<A>,
  stream: number,
): number[] {
  const valueOf = (edge: Edge<A>) =>
    edge.proof ?? Math.floor((edge.total + style.trust * edge.guess) / (edge.visits + style.trust));

  function proofOf(node: TreeNode<A>): number | null {
    const best = Math.max(...node.edges.map((edge) => edge.proof ?? -Infinity));
    return best < style.won && node.edges.some((edge) => edge.proof === null) ? null : best;
  }

  /** `value` and `proof` are for the first seat. */
  function backUp(from: Edge<A> | null, value: number, proof: number | null): void {
    for (let edge = from; edge; edge = edge.owner.above) {
      const sign = 1 - 2 * edge.owner.seat;
      edge.total += sign * value;
      edge.visits++;
      edge.owner.seen++;
      if (proof !== null) {
        edge.proof = sign * proof;
        proof = proofOf(edge.owner);
        if (proof !== null) proof = sign * (proof - Math.sign(proof));
      }
    }
  }

  function select(node: TreeNode<A>): Edge<A> {
    const reach = style.exploration * Math.floor(Math.sqrt(65536 * (node.seen + 1)));
    const scores = node.edges.map((edge) => {
      const doubt = Math.floor(Math.floor((reach * edge.prior) / 2 ** 24) / (edge.visits + 1));
      return valueOf(edge) + (edge.proof === null ? doubt : 0);
    });
    return node.edges[scores.indexOf(Math.max(...scores))]!;
  }

  function grow(state: GameState<A>, seen: Seen<A>, above: Edge<A> | null): TreeNode<A> {
    const { logits, values } = run(network, seen);
    const best = Math.max(...logits);
    const odds = (step: number) => logits.map((l) => (ODDS[Math.floor((best - l) / step)] ?? 0) >> 14);
    const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b);
    const [sharp, soft] = [odds(16), odds(style.softness)];
    const node: TreeNode<A> = { state, seat: seen.seat, above, seen: 0, edges: [] };
    const whole = sum(soft);
    node.edges = seen.legal.map((action, k) => ({
      owner: node,
      action,
      prior: Math.floor((soft[k]! * 65536) / whole),
      guess: values[k]!,
      total: 0,
      visits: 0,
      proof: null,
      children: new Map(),
    }));
    const value = Math.floor(sum(sharp.map((each, k) => each * values[k]!)) / sum(sharp));
    backUp(above, (1 - 2 * seen.seat) * value, null);
    return node;
  }

  const root = grow(start, look(network, start), null);

  function simulate(): void {
    for (let node = root; ; ) {
      const edge = select(node);
      if (edge.proof !== null) return backUp(edge, (1 - 2 * node.seat) * edge.proof, null);
      let child = style.exact ? edge.children.get("") : undefined;
      if (!child) {
        let { state } = node;
        if (style.exact || node === root) {
          state = copyOf(state, draw(stream, root.seen));
        }
        needed(state.play, "play").call(state, edge.action);
        if ((state.toMove() ?? null) === null) {
          const value = payoff(style, state);
          return backUp(edge, value, style.exact ? value : null);
        }
        const seen = look(network, state);
        const key = style.exact ? "" : JSON.stringify({ ...seen, legal: seen.legal.map(actionNumber) });
        if (!(child = edge.children.get(key))) {
          edge.children.set(key, grow(state, seen, edge));
          return;
        }
        child.state = state;
      }
      node = child;
    }
  }

  while (root.seen < simulations && proofOf(root) === null) simulate();
  const proof = proofOf(root);
  // While a tier varies its moves, their values count for more than their visits.
  return root.edges.map((edge) => {
    const value = (isVaried ? 8 : 1) * valueOf(edge);
    if (proof !== null) return value + (edge.proof === proof ? 32768 : 0);
    if (edge.proof !== null && edge.proof <= -style.won) return value - 32768;
    return value + Math.floor(((isVaried ? 4096 : 32768) * edge.visits) / root.seen);
  });
}
