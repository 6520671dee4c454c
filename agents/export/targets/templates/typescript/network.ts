
// ---- Networks. ----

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

const unpacked = new Map<string, Network>();

function networkOf(digest: string): Network {
  if (!unpacked.has(digest)) {
    const data: { encoding: Encoding; layers: Layer<string>[] } = JSON.parse(NETWORKS[digest]!);
    const own: (number | string)[] = data.encoding?.actions ?? data.encoding?.names ?? [];
    unpacked.set(digest, {
      encoding: data.encoding,
      layers: data.layers.map((layer) => ({ ...layer, weights: shorts(layer.weights) })),
      rows: new Map(own.map((key, row) => [key, row])),
    });
  }
  return unpacked.get(digest)!;
}

/** Decode 16-bit integers from base 64, low byte first. Node and browsers share no decoder. */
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

/** Return `value` with the list at the path `keys` beginning at the item of `seat`, if it has one for each of `seats`. */
function turned(value: unknown, keys: readonly string[], seat: number, seats: number): unknown {
  const [key, ...rest] = keys;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = Array.from(value as ArrayLike<unknown>);
    return key === undefined && items.length === seats ? [...items.slice(seat), ...items.slice(0, seat)] : value;
  }
  if (key === undefined || typeof value !== "object" || !value) return value;
  return { ...value, [key]: turned((value as { [key: string]: unknown })[key], rest, seat, seats) };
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

/** The observation of the seat to move, with its own item first in each list that has one for each seat. */
function turnedView<A extends Action>(network: Network, state: InTurn<A>): unknown {
  const [seat, seats] = [state.mover!, state.seating.sideOf.length];
  const seen: unknown = needed(viewOf(state) ?? undefined, "observation");
  return seat ? (network.encoding.pairs ?? []).reduce((view, keys) => turned(view, keys, seat, seats), seen) : seen;
}

/** What an action goes by among the network's rows: its name or its number. */
function rowKey<A extends Action>(network: Network, state: InTurn<A>, action: A): number | string {
  return network.encoding.names ? nameOf(state, action) : actionNumber(action);
}

function look<A extends Action>(network: Network, state: InTurn<A>): Seen<A> {
  const { observation, levels, features, feature_levels, names } = network.encoding;
  const [seat, legal] = [state.mover!, legalOf(state)];
  const given = features.length ? featuresOf(state) : legal.map(() => []);
  let numbers: number[];
  if (observation) {
    numbers = new Array<number>(levels.columns.length - 1).fill(0);
    addPlace(observation, turnedView(network, state), numbers);
  } else {
    const columns = features.map((_, k) => given.map((row) => row[k]!));
    numbers = [Math.min, Math.max].flatMap((end) => columns.map((column) => end(...column)));
    numbers.push(legal.length, leadOf(state, seat));
  }
  const inputs = spread([...numbers, seat], levels.columns);
  const own = network.rows.size;
  const rows = legal.map(
    (action) => network.rows.get(rowKey(network, state, action)) ?? own + (((actionNumber(action) % 61) + 61) % 61),
  );
  for (let row = 0; row < own && own <= 400 && !names; row++) inputs.push(rows.includes(row) ? 64 : 0);
  const actionInputs = given.map((row) => spread(row, feature_levels.columns));
  return { seat, legal, inputs, rows, actionInputs };
}

/** Some outputs of a layer, before any clipping. */
function outputs(layer: Layer, inputs: readonly number[], which: readonly number[]): number[] {
  const { weights, biases, shifts } = layer;
  const width = weights.length / biases.length;
  const live: number[] = [];
  inputs.forEach((input, k) => input && live.push(k));
  return which.map((output) => {
    let sum = biases[output]!;
    for (let at = 0; at < live.length; at++) sum += weights[output * width + live[at]!]! * inputs[live[at]!]!;
    return sum >> shifts[output]!;
  });
}

/** All of a layer's outputs, plus `skip`, clipped. */
function through(layer: Layer, inputs: readonly number[], skip?: readonly number[]): number[] {
  const sums = outputs(layer, inputs, layer.biases.map((_, k) => k));
  return sums.map((sum, k) => Math.min(Math.max(sum + (skip?.[k] ?? 0), 0), 1023));
}

function run<A>(network: Network, seen: Seen<A>): { logits: number[]; values: number[] } {
  const { layers } = network;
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
