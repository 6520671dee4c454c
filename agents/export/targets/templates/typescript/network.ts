
// ---- A dense network, which gives each legal action a logit and a value. ----

/** What a personality adds to its logits, in parts of 4096, before the ply `until`. */
interface Leaning {
  readonly until?: number;
  /** Each pair is a row of the head, and what its action gains. */
  readonly rows: readonly (readonly number[])[];
  /** Each pair is one of an action's inputs, and what the action gains where that is full. */
  readonly inputs: readonly (readonly number[])[];
}

/** A network, unpacked. A convolutional one has only its `layers`. */
interface Network {
  layers: Layers;
  encoding: Encoding;
  reader: Reader | null;
  /** These actions have a row of the head to themselves. */
  rows: Map<number | string, number>;
  /** A position has so many inputs from its numbers, and then so many that say which actions are legal. */
  levelInputs: number;
  maskedRows: number;
  /** Each action has so many inputs from its features. */
  actionWidth: number;
  /** These are room to work in. */
  numbers: Float64Array;
  inputs: Int32Array;
}

const NO_ENCODING: Encoding = { observation: null, levels: { columns: [] }, features: [], feature_levels: { columns: [] } };
const unpacked = new Map<string, Network>();

function networkOf(digest: string): Network {
  if (!unpacked.has(digest)) {
    const data: { encoding?: Encoding; layers: PackedLayer[] } = JSON.parse(NETWORKS[digest]!);
    const { encoding = NO_ENCODING } = data;
    const own: (number | string)[] = encoding.actions ?? encoding.names ?? [];
    const levelInputs = inputCount(encoding.levels.columns);
    const maskedRows = encoding.names || own.length > MASKED_ACTIONS ? 0 : own.length;
    unpacked.set(digest, {
      layers: new Layers(data.layers),
      encoding,
      reader: encoding.observation && new Reader(encoding.observation),
      rows: new Map(own.map((key, row) => [key, row])),
      levelInputs,
      maskedRows,
      actionWidth: inputCount(encoding.feature_levels.columns),
      numbers: new Float64Array(encoding.levels.columns.length),
      inputs: new Int32Array(levelInputs + maskedRows),
    });
  }
  return unpacked.get(digest)!;
}

/** A logit and a value for each legal action, in parts of 4096. */
interface Judgement {
  logits: number[];
  values: number[];
}

function run<A>({ layers, actionWidth }: Network, seen: Seen<A>): Judgement {
  layers.take(seen.inputs);
  layers.through(layers.all[0]!, layers.trunk, false);
  for (let k = 1; k < layers.all.length - 1; k += 2) {
    layers.through(layers.all[k]!, layers.inner, false);
    layers.through(layers.all[k + 1]!, layers.trunk, true);
  }

  // A row of the head is a logit and a value. The first counts for every action. Then come those of an action's inputs,
  // and then the actions' own.
  const shared: number[] = [];
  while (shared.length < 2 * (1 + actionWidth)) shared.push(layers.output(shared.length));
  const judgement: Judgement = { logits: [], values: [] };
  seen.rows.forEach((row, action) => {
    let [logit, value] = [0, 0];
    for (let k = 0; k < actionWidth; k++) {
      const input = seen.actionInputs[action * actionWidth + k]!;
      logit += input * shared[2 * k + 2]!;
      value += input * shared[2 * k + 3]!;
    }
    const own = shared.length + 2 * row;
    judgement.logits.push(Math.floor(logit / FULL) + shared[0]! + layers.output(own));
    judgement.values.push(Math.floor(value / FULL) + shared[1]! + layers.output(own + 1));
  });
  return judgement;
}

function leaned<A>(logits: number[], leaning: Leaning | undefined, seen: Seen<A>, ply: number): number[] {
  if (!leaning || ply >= (leaning.until ?? Infinity)) return logits;
  const width = seen.actionInputs.length / logits.length;
  return logits.map((logit, action) => {
    const own = leaning.rows.find(([row]) => row === seen.rows[action])?.[1] ?? 0;
    const total = leaning.inputs.reduce((sum, [input, gain]) => sum + seen.actionInputs[action * width + input!]! * gain!, 0);
    return logit + own + Math.floor(total / FULL);
  });
}
