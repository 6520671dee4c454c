
// ---- A network's search. Values are in parts of 4096, for the seat that takes an edge. ----
//
// It is PUCT, with each edge starting at the network's value. An exact search proves wins and losses. With luck, secrets
// or more than two sides, each simulation plays in a new copy, and an edge leads to a node for each thing that the next
// seat may see.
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
  /** A win is worth `win`, and `margin` more for each `usual` thousandths of a point of lead. At 0, only the lead counts. */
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
  /** An exact search has one `child`. Another has one for each thing that the next seat sees. */
  child: TreeNode<A> | null;
  children: Map<string, TreeNode<A>> | null;
}

/** A search runs so many `simulations`, the first of which give each of the root's moves `leastVisits`. */
interface Effort {
  readonly simulations: number;
  readonly leastVisits: number;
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

/** What tells one child of an edge from another. */
function keyOf<A extends Action>({ seat, legal, rows, inputs, actionInputs }: Seen<A>): string {
  return `${seat} ${legal.map(actionNumber)} ${rows} ${actionInputs.join()} ${String.fromCharCode.apply(null, inputs as any)}`;
}

/**
 * Return the steps of a search from `start`, in which the network has `seenAtStart`. Each is a simulation. With no
 * simulations, the result is the network's own judgement.
 */
function search<A extends Action>(
  style: SearchStyle,
  { simulations, leastVisits }: Effort,
  isVaried: boolean,
  network: Network,
  start: InTurn<A>,
  seenAtStart: Seen<A>,
  stream: number,
): Steps<Judgement> {
  if (!simulations) {
    const judgement = run(network, seenAtStart);
    return () => judgement;
  }
  const { seating } = start;
  const viewpoint = seating.sides.length === 2 ? 0 : start.mover!;
  const valueOf = (edge: Edge<A>) =>
    edge.proof ?? Math.floor((edge.total + style.trust * edge.guess) / (edge.visits + style.trust));

  function proofOf(node: TreeNode<A>): number | null {
    let [best, isOpen] = [-Infinity, false];
    for (const { proof } of node.edges) {
      if (proof === null) isOpen = true;
      else if (proof > best) best = proof;
    }
    return isOpen && best < style.won ? null : best;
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
    let [chosen, most] = [node.edges[0]!, -Infinity];
    for (const edge of node.edges) {
      let score = valueOf(edge);
      if (edge.proof === null) {
        if (edge.visits < leastVisits && !node.above) return edge;
        score += Math.floor(Math.floor((reach * edge.prior) / 2 ** 24) / (edge.visits + 1));
      }
      if (score <= most) continue;
      chosen = edge;
      most = score;
    }
    return chosen;
  }

  function grow(state: InTurn<A>, seen: Seen<A>, above: Edge<A> | null): TreeNode<A> {
    const { logits, values } = run(network, seen);
    const best = logits.reduce((a, b) => Math.max(a, b));
    const oddsAt = (step: number) => (step < ODDS.length ? ODDS[step]! >> 14 : 0);
    const sign = areRivals(seating, seen.seat, viewpoint) ? -1 : 1;
    const node: TreeNode<A> = { state, sign, above, seen: 0, edges: [] };
    let [priorSum, oddsSum, weightedValues] = [0, 0, 0];
    node.edges = seen.legal.map((action, k) => {
      const behind = best - logits[k]!;
      const prior = oddsAt(Math.floor(behind / style.softness));
      const odds = oddsAt(Math.floor(behind / 16));
      priorSum += prior;
      oddsSum += odds;
      weightedValues += odds * values[k]!;
      return { owner: node, action, prior, guess: values[k]!, total: 0, visits: 0, proof: null, child: null, children: null };
    });
    for (const edge of node.edges) edge.prior = Math.floor((edge.prior * 65536) / priorSum);
    const value = Math.floor(weightedValues / oddsSum);
    backUp(above, sign * value, null);
    return node;
  }

  const root = grow(start, seenAtStart, null);

  function simulate(): void {
    for (let node = root; ; ) {
      const edge = select(node);
      if (edge.proof !== null) return backUp(edge, node.sign * edge.proof, null);
      let child: TreeNode<A> | null | undefined = edge.child;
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
        if (style.exact) {
          edge.child = grow(state, seen, edge);
          return;
        }
        const key = keyOf(seen);
        if (!(child = (edge.children ??= new Map<string, TreeNode<A>>()).get(key))) {
          edge.children.set(key, grow(state, seen, edge));
          return;
        }
        child.state = state;
      }
      node = child;
    }
  }

  /** While a tier varies its moves, their values count for more than their visits. */
  function logitOf(edge: Edge<A>, proof: number | null): number {
    const value = (isVaried ? 8 : 1) * valueOf(edge);
    if (proof !== null) return value + (edge.proof === proof ? 32768 : 0);
    if (edge.proof !== null && edge.proof <= -style.won) return value - 32768;
    return value + Math.floor(((isVaried ? 4096 : 32768) * edge.visits) / root.seen);
  }

  return () => {
    const proof = proofOf(root);
    if (root.seen < simulations && proof === null) return void simulate();
    return { logits: root.edges.map((edge) => logitOf(edge, proof)), values: root.edges.map(valueOf) };
  };
}
