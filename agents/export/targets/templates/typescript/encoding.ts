
// ---- From a position to a network's inputs. ----

/** An input of 1. */
const FULL = 64;
/** Actions that training never saw share this many rows of the head. */
const SPARE_ROWS = 61;
/** With no more actions than this, the inputs also say which are legal. */
const MASKED_ACTIONS = 400;

/**
 * A tree that mirrors the observation, and names the columns to which each of its parts adds. The columns start at 0.
 * Null, and whatever the tree lacks, add nothing.
 */
interface Layout {
  /** This column gains 1, and that of `number` the value, with true as 1. */
  present?: number;
  number?: number;
  /** The column that is paired with the value, a text or a whole number, gains 1. */
  words?: [number | string, number][];
  keys?: { [key: string]: Layout };
  /** These read a list's length, its items by position, every item, and its last. With `items`, a text is a list of letters. */
  length?: number;
  items?: Layout[];
  each?: Layout;
  last?: Layout;
}

interface Encoding {
  /** Without one, the columns are each feature's least and then greatest value, the count of actions, and the mover's lead. */
  observation: Layout | null;
  /** Each leads to a list whose items belonged to the seats in random play. It is turned to begin with the mover's. */
  pairs?: string[][];
  /** Each column's rising levels, in 4096ths. Its value is rounded half up to that unit, and clipped to the outer two. */
  levels: { columns: number[][] };
  features: string[];
  feature_levels: { columns: number[][] };
  /** One of these lists the actions with a row of their own: random play's commonest 4,096, and up to 2,048 from self-play. */
  actions?: number[];
  names?: string[];
}

/** All that a network reads of a position. */
interface Seen<A> {
  seat: number;
  legal: A[];
  /** The network's next look writes over these. */
  inputs: Int32Array;
  rows: number[];
  /** The inputs of one legal action follow those of another. */
  actionInputs: Int32Array;
}

const NO_INPUTS = new Int32Array(0);

/** A `Layout` in the form that is quickest to follow. */
class Reader {
  private readonly present: number | undefined;
  private readonly number: number | undefined;
  private readonly length: number | undefined;
  private readonly words: Map<unknown, number> | undefined;
  private readonly fields: { key: string; reader: Reader }[];
  private readonly items: Reader[] | undefined;
  private readonly each: Reader | undefined;
  private readonly last: Reader | undefined;

  constructor(layout: Layout) {
    this.present = layout.present;
    this.number = layout.number;
    this.length = layout.length;
    this.words = layout.words && new Map(layout.words);
    this.fields = Object.entries(layout.keys ?? {}).map(([key, part]) => ({ key, reader: new Reader(part) }));
    this.items = layout.items?.map((part) => new Reader(part));
    this.each = layout.each && new Reader(layout.each);
    this.last = layout.last && new Reader(layout.last);
  }

  /** Add this part of an observation to its columns of `numbers`. */
  add(given: unknown, numbers: Float64Array): void {
    if (given === null || given === undefined) return;
    const value = typeof given === "boolean" ? Number(given) : given;
    const wordColumn = this.words?.get(value);
    if (wordColumn !== undefined) numbers[wordColumn]!++;
    if (this.present !== undefined) numbers[this.present]!++;
    if (typeof value === "number") {
      if (!Number.isFinite(value)) throw new RangeError("the observation holds NaN or infinity");
      if (this.number !== undefined) numbers[this.number]! += value;
    } else if (typeof value === "string") {
      if (this.items) this.addItems(Array.from(value), numbers);
    } else if (Array.isArray(value) || ArrayBuffer.isView(value)) {
      this.addItems(value as ArrayLike<unknown>, numbers);
    } else {
      for (const { key, reader } of this.fields) {
        if (Object.prototype.hasOwnProperty.call(value, key)) reader.add((value as any)[key], numbers);
      }
    }
  }

  private addItems(list: ArrayLike<unknown>, numbers: Float64Array): void {
    const { items, each } = this;
    if (this.length !== undefined) numbers[this.length]! += list.length;
    for (let k = 0; items && k < items.length && k < list.length; k++) items[k]!.add(list[k], numbers);
    for (let k = 0; each && k < list.length; k++) each.add(list[k], numbers);
    if (list.length) this.last?.add(list[list.length - 1], numbers);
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

function inputCount(columns: readonly number[][]): number {
  return columns.reduce((count, levels) => count + (levels.length > 2 ? 1 + levels.length : 1), 0);
}

/**
 * Write the inputs for `numbers` into `inputs`, which hold zeros from `start` on. Each number gives one that rises with
 * it, and is shared between its two nearest levels, if it has more than two.
 */
function spread(numbers: ArrayLike<number>, columns: readonly number[][], inputs: Int32Array, start: number): void {
  for (let column = 0, at = start; column < columns.length; column++) {
    const levels = columns[column]!;
    const low = levels[0]!;
    const high = levels[levels.length - 1]!;
    const value = Math.min(Math.max(Math.floor(numbers[column]! * 4096 + 0.5), low), high);
    inputs[at++] = Math.floor(((value - low) * FULL) / (high - low));
    if (levels.length < 3) continue;
    let below = 0;
    while (below < levels.length - 2 && levels[below + 1]! <= value) below++;
    const part = Math.floor(((value - levels[below]!) * FULL) / (levels[below + 1]! - levels[below]!));
    inputs[at + below] = FULL - part;
    inputs[at + below + 1] = part;
    at += levels.length;
  }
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
  const { reader, encoding, levelInputs, maskedRows, actionWidth } = network;
  const seat = state.mover!;
  const legal = legalOf(state);
  const features = encoding.features.length ? featuresOf(state) : [];

  // Read the position as a row of numbers, which ends with the seat.
  const numbers = network.numbers.fill(0);
  if (reader) reader.add(turnedView(network, state), numbers);
  else {
    const columns = encoding.features.map((_, k) => features.map((row) => row[k]!));
    const ranges = [Math.min, Math.max].flatMap((end) => columns.map((column) => end(...column)));
    numbers.set([...ranges, legal.length, leadOf(state, seat)].slice(0, numbers.length));
  }
  numbers[numbers.length - 1] = seat;
  const inputs = network.inputs.fill(0);
  spread(numbers, encoding.levels.columns, inputs, 0);

  // Give each action its row of the head, and its own inputs.
  const actionInputs = actionWidth ? new Int32Array(actionWidth * legal.length) : NO_INPUTS;
  const rows = legal.map((action, k) => {
    if (actionWidth) spread(features[k] ?? [], encoding.feature_levels.columns, actionInputs, k * actionWidth);
    const row = network.rows.get(rowKey(network, state, action));
    if (row === undefined) return network.rows.size + (((actionNumber(action) % SPARE_ROWS) + SPARE_ROWS) % SPARE_ROWS);
    if (maskedRows) inputs[levelInputs + row] = FULL;
    return row;
  });
  return { seat, legal, inputs, rows, actionInputs };
}
