
// ---- A network's search. Values are in parts of 4096, for the seat that takes an edge. ----
//
// Values are backed up for one side, the viewpoint, and with two sides the other's is the negative. With more, the tree
// holds only the searching side's choices, and between those the other seats play the network's best moves.

/** With more than two sides, a simulation gives up after so many moves in a row by the others. */
const MOST_REPLIES = 64;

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
  state: InTurn<A>;
  /** This is 1 if the mover is on the viewpoint's side, and otherwise -1. */
  sign: number;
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
  /** The key is what the next seat sees. In an exact search there is one, under "". */
  children: Map<string, TreeNode<A>>;
}

/** Return what a finished game is worth to the side of `seat`. */
function payoff<A extends Action>({ win, margin, usual }: SearchStyle, state: InTurn<A>, seat: number): number {
  const { sides, pot } = state.seating;
  const [outcome, lead, rivals] = [outcomeOf(state, seat), leadOf(state, seat), sides.length - 1];
  const part = Math.floor((Math.floor(Math.abs(lead) * 1000 + 0.5) * margin) / usual);
  const leadValue = (most: number) => Math.min(part, most) * (lead > 0 ? 1 : -1);
  if (!win || !rivals) return outcome * win + leadValue(64 * 4096);
  if (rivals === 1) return outcome * win + (outcome * lead > 0 ? leadValue(2 * margin) : 0);
  // A win alone is worth `win`, and an even part of the pot nothing.
  const taken = Math.floor((win * sides.length * pointsOf(state)[seat]!) / pot);
  return Math.floor(taken / rivals) - Math.floor(win / rivals) + leadValue(2 * margin);
}

/** Play the best moves of the rivals of `seat` in place. Return false if they still move after `MOST_REPLIES`. */
function playReplies<A extends Action>(network: Network, state: InTurn<A>, seat: number): boolean {
  for (let count = 0; state.mover !== null && areRivals(state.seating, state.mover, seat); count++) {
    if (count === MOST_REPLIES) return false;
    const seen = look(network, state);
    const { logits } = run(network, seen);
    state.play(seen.legal[logits.indexOf(Math.max(...logits))]!);
  }
  return true;
}

function search<A extends Action>(
  style: SearchStyle,
  simulations: number,
  isVaried: boolean,
  network: Network,
  start: InTurn<A>,
  stream: number,
): number[] {
  const { seating } = start;
  const viewpoint = seating.sides.length === 2 ? 0 : start.mover!;
  const valueOf = (edge: Edge<A>) =>
    edge.proof ?? Math.floor((edge.total + style.trust * edge.guess) / (edge.visits + style.trust));

  function proofOf(node: TreeNode<A>): number | null {
    const best = Math.max(...node.edges.map((edge) => edge.proof ?? -Infinity));
    return best < style.won && node.edges.some((edge) => edge.proof === null) ? null : best;
  }

  /** `value` and `proof` are for the viewpoint. */
  function backUp(from: Edge<A> | null, value: number, proof: number | null): void {
    for (let edge = from; edge; edge = edge.owner.above) {
      const { sign } = edge.owner;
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

  function grow(state: InTurn<A>, seen: Seen<A>, above: Edge<A> | null): TreeNode<A> {
    const { logits, values } = run(network, seen);
    const best = Math.max(...logits);
    const odds = (step: number) => logits.map((l) => (ODDS[Math.floor((best - l) / step)] ?? 0) >> 14);
    const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b);
    const [sharp, soft] = [odds(16), odds(style.softness)];
    const sign = areRivals(seating, seen.seat, viewpoint) ? -1 : 1;
    const node: TreeNode<A> = { state, sign, above, seen: 0, edges: [] };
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
    backUp(above, sign * value, null);
    return node;
  }

  const root = grow(start, look(network, start), null);

  function simulate(): void {
    for (let node = root; ; ) {
      const edge = select(node);
      if (edge.proof !== null) return backUp(edge, node.sign * edge.proof, null);
      let child = style.exact ? edge.children.get("") : undefined;
      if (!child) {
        let { state } = node;
        if (style.exact || node === root) {
          state = state.copy(draw(stream, root.seen));
        }
        state.play(edge.action);
        if (seating.sides.length > 2 && !playReplies(network, state, viewpoint)) return backUp(edge, edge.guess, null);
        if (state.mover === null) {
          const value = payoff(style, state, viewpoint);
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
