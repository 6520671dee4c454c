
// ---- Networks. These tiers read your own state, so give them the rules that they learned. ----

/** A move: its number, or the very text that the move has in Python. */
export type Action = number | string;

/** One game in progress. A tier that does not search calls neither `play` nor `searchCopy`. */
export interface GameState<A extends Action = Action> {
  /** 0 or 1, or null once the game is over. */
  toMove(): number | null;
  legalActions(): readonly A[];
  observation?(seat: number): unknown;
  actionFeatures?(): readonly (readonly (number | boolean)[])[];
  actionName?(action: A): string;
  scores?(): readonly number[];
  play?(action: A): void;
  winner?(): number | null;
  /** A copy in which all that the seat to move can't know is drawn anew from `seed`. */
  searchCopy?(seed: number): GameState<A>;
}

/** The move of any tier. `seed` is this player's for the game, and `ply` counts all moves so far. */
export function chooseAction<A extends Action>(
  tier: TierName,
  board: Board,
  state: GameState<A>,
  seed: number,
  ply: number,
): A {
  const legal = [...state.legalActions()];
  if (!legal.length) throw new RangeError("there is no legal action");
  const own = networkTier(tier, board);
  if (!own) {
    const rows = FEATURES.length ? featuresOf(state) : legal.map(() => []);
    return legal[chooseIndex(tier, board, rows, seed, ply)]!;
  }
  if (legal.length === 1) return legal[0]!;
  const scores = networkScores(tier, board, state, seed, ply);
  const best = Math.max(...scores);
  let total = 0;
  const running = scores.map((score) => {
    if (!own.temperature) return (total += Number(score === best));
    return (total += ODDS[Math.floor(((best - score) * 62500) / own.temperature)] ?? 0);
  });
  const drawn = draw(seed, ply) % total;
  return legal[running.findIndex((sum) => sum > drawn)]!;
}

/** A network tier's logit for each legal action, in parts of 4096. */
export function networkScores<A extends Action>(
  tier: TierName,
  board: Board,
  state: GameState<A>,
  seed: number,
  ply: number,
): number[] {
  const own = networkTier(tier, board);
  if (!own) throw new RangeError(`${tier} is no network on board ${board}`);
  const network = networkOf(own.network);
  if (own.simulations) return search(own, network, state, draw(seed, ply));
  return run(network, look(network, state)).logits;
}

interface NetworkTier {
  readonly name: TierName;
  readonly board: Board;
  readonly network: string;
  readonly temperature: number;
  readonly simulations: number;
  readonly search: SearchStyle;
}

interface Layout {
  present?: number;
  number?: number;
  words?: [number | string, number][];
  keys?: { [key: string]: Layout };
  length?: number;
  items?: Layout[];
  each?: Layout;
  last?: Layout;
}

interface Encoding {
  observation: Layout | null;
  pairs?: string[][];
  levels: { columns: number[][] };
  features: string[];
  feature_levels: { columns: number[][] };
  actions?: number[];
  names?: string[];
}

interface Layer<Weights = Int16Array> {
  weights: Weights;
  biases: number[];
  shifts: number[];
}

interface Network {
  encoding: Encoding;
  layers: Layer[];
  rows: Map<number | string, number>;
}

/** All that a network reads of a position. */
interface Seen<A> {
  seat: number;
  legal: A[];
  inputs: number[];
  rows: number[];
  actionInputs: number[][];
}

function networkTier(tier: TierName, board: Board): NetworkTier | undefined {
  const own = NETWORK_TIERS.filter((known) => known.name === tier);
  const found = own.find((known) => String(known.board) === String(board));
  if (own.length && !found && !TIERS.some((known) => known.name === tier)) {
    throw new RangeError(`${tier} has not learned board ${board}`);
  }
  return found;
}

const unpacked = new Map<string, Network>();

function networkOf(digest: string): Network {
  if (!unpacked.has(digest)) {
    const data: { encoding: Encoding; layers: Layer<string>[] } = JSON.parse(NETWORKS[digest]!);
    unpacked.set(digest, {
      encoding: data.encoding,
      layers: data.layers.map((layer) => ({ ...layer, weights: shorts(layer.weights) })),
      rows: new Map([...(data.encoding.actions ?? []), ...(data.encoding.names ?? [])].map((key, row) => [key, row])),
    });
  }
  return unpacked.get(digest)!;
}

/** From base 64, low byte first. Node and browsers share no decoder. */
function shorts(text: string): Int16Array {
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const count = text.replace(/=+$/, "").length;
  const out = new Int16Array(Math.floor((count * 6) / 16));
  for (let at = 0, held = 0, bits = 0, byte = 0; at < count; at++) {
    held = ((held & 255) << 6) | digits.indexOf(text[at]!);
    if ((bits += 6) >= 8) {
      bits -= 8;
      out[byte >> 1]! |= ((held >> bits) & 255) << (8 * (byte++ & 1));
    }
  }
  return out;
}

/** The number that stands for a move which is text. */
export function actionNumber(action: Action): number {
  if (typeof action === "number") return action;
  let [low, high] = [0x811c9dc5, 0x050c5d1f];
  for (const part of encodeURIComponent(action).match(/%..|./g) ?? []) {
    const byte = part.length > 1 ? parseInt(part.slice(1), 16) : part.charCodeAt(0);
    low = Math.imul(low ^ byte, 0x01000193) >>> 0;
    high = Math.imul(high ^ byte ^ (low >>> 16), 0x01000193) >>> 0;
  }
  return 2 ** 52 + (high >>> 12) * 2 ** 32 + low;
}

function needed<T>(method: T | undefined, name: string): T {
  if (!method) throw new RangeError(`this tier needs the state's ${name}()`);
  return method;
}

function featuresOf<A extends Action>(state: GameState<A>): number[][] {
  const rows = needed(state.actionFeatures, "actionFeatures").call(state);
  return rows.map((row) => row.map(Number));
}

function leadOf<A extends Action>(state: GameState<A>): number {
  const [first = 0, second = 0] = state.scores?.() ?? [];
  return first - second;
}

function addPlace(layout: Layout, given: unknown, numbers: number[]): void {
  if (given === null || given === undefined) return;
  const value = typeof given === "boolean" ? Number(given) : given;
  const add = (slot: number | undefined, amount: number) => {
    if (slot !== undefined) numbers[slot]! += amount;
  };
  add(layout.present, 1);
  add(layout.words?.find(([word]) => word === value)?.[1], 1);
  if (typeof value === "number") {
    if (!Number.isFinite(value)) throw new RangeError("the observation holds NaN or infinity");
    add(layout.number, value);
  } else if (typeof value === "string" || Array.isArray(value) || ArrayBuffer.isView(value)) {
    if (typeof value === "string" && !layout.items) return;
    const items = Array.from(value as ArrayLike<unknown>);
    add(layout.length, items.length);
    layout.items?.forEach((part, index) => addPlace(part, items[index], numbers));
    for (const item of layout.each ? items : []) addPlace(layout.each!, item, numbers);
    if (layout.last) addPlace(layout.last, items[items.length - 1], numbers);
  } else {
    const fields = new Map(Object.entries(value as object));
    for (const [key, part] of Object.entries(layout.keys ?? {})) {
      addPlace(part, fields.get(key), numbers);
    }
  }
}

/** With the pair at `keys` the other way round. */
function turned(value: unknown, keys: readonly string[]): unknown {
  const [key, ...rest] = keys;
  if (Array.isArray(value)) return key === undefined && value.length === 2 ? [value[1], value[0]] : value;
  if (key === undefined || typeof value !== "object" || !value) return value;
  return { ...value, [key]: turned((value as { [key: string]: unknown })[key], rest) };
}

function spread(numbers: readonly number[], columns: readonly number[][]): number[] {
  const inputs: number[] = [];
  columns.forEach((levels, column) => {
    const [low, high] = [levels[0]!, levels[levels.length - 1]!];
    const value = Math.min(Math.max(Math.floor(numbers[column]! * 4096 + 0.5), low), high);
    inputs.push(Math.floor(((value - low) * 64) / (high - low)));
    if (levels.length < 3) return;
    let below = 0;
    while (below < levels.length - 2 && levels[below + 1]! <= value) below++;
    const part = Math.floor(((value - levels[below]!) * 64) / (levels[below + 1]! - levels[below]!));
    levels.forEach((_, k) => inputs.push(k === below ? 64 - part : k === below + 1 ? part : 0));
  });
  return inputs;
}

function look<A extends Action>(network: Network, state: GameState<A>): Seen<A> {
  const { observation, pairs = [], levels, features, feature_levels, names } = network.encoding;
  const [seat, legal] = [state.toMove()!, [...state.legalActions()]];
  const given = features.length ? featuresOf(state) : legal.map(() => []);
  let numbers: number[];
  if (observation) {
    numbers = new Array<number>(levels.columns.length - 1).fill(0);
    const seen = needed(state.observation, "observation").call(state, seat);
    addPlace(observation, seat ? pairs.reduce(turned, seen) : seen, numbers);
  } else {
    const columns = features.map((_, k) => given.map((row) => row[k]!));
    numbers = [Math.min, Math.max].flatMap((end) => columns.map((column) => end(...column)));
    numbers.push(legal.length, leadOf(state) * (1 - 2 * seat));
  }
  const inputs = spread([...numbers, seat], levels.columns);
  const own = network.rows.size;
  const rows = legal.map((action) => {
    const number = actionNumber(action);
    const key = names ? needed(state.actionName, "actionName").call(state, action) : number;
    return network.rows.get(key) ?? own + (((number % 61) + 61) % 61);
  });
  for (let row = 0; row < own && own <= 400 && !names; row++) inputs.push(rows.includes(row) ? 64 : 0);
  const actionInputs = given.map((row) => spread(row, feature_levels.columns));
  return { seat, legal, inputs, rows, actionInputs };
}

/** Some outputs of a layer, before any clipping. */
function outputs(layer: Layer, inputs: readonly number[], which: readonly number[]): number[] {
  const { weights, biases, shifts } = layer;
  const width = weights.length / biases.length;
  const live = inputs.flatMap((input, k) => (input ? [k] : []));
  return which.map((output) => {
    let sum = biases[output]!;
    for (const k of live) sum += weights[output * width + k]! * inputs[k]!;
    return sum >> shifts[output]!;
  });
}

function run<A>(network: Network, seen: Seen<A>): { logits: number[]; values: number[] } {
  const { layers } = network;
  const all = layers[0]!.biases.map((_, k) => k);
  const through = (layer: Layer, inputs: readonly number[], skip?: readonly number[]) =>
    outputs(layer, inputs, all).map((sum, k) => Math.min(Math.max(sum + (skip?.[k] ?? 0), 0), 1023));
  let trunk = through(layers[0]!, seen.inputs);
  for (let k = 1; k < layers.length - 1; k += 2) {
    trunk = through(layers[k + 1]!, through(layers[k]!, trunk), trunk);
  }
  const shared = Array.from({ length: 1 + seen.actionInputs[0]!.length }, (_, row) => row);
  const rows = [...shared, ...seen.rows.map((row) => shared.length + row)];
  const [logits, values] = [0, 1].map((side) => {
    const head = outputs(layers[layers.length - 1]!, trunk, rows.map((row) => 2 * row + side));
    return seen.actionInputs.map((inputs, action) => {
      const total = inputs.reduce((sum, input, k) => sum + input * head[k + 1]!, 0);
      return Math.floor(total / 64) + head[0]! + head[shared.length + action]!;
    });
  });
  return { logits: logits!, values: values! };
}
