
// ---- Telling the client of moves and inputs that a tier does not know. No move depends on this. ----

/** Something in the client's position that a tier did not meet when it was made. */
export interface Unknown {
  readonly tier: TierName;
  /** A legal move, a place in the observation, or a feature. */
  readonly kind: "move" | "input" | "feature";
  /** What it is, such as `the move Fireball` or `observation.hand[] = "Wolf"`. */
  readonly text: string;
}

/** The default listener warns of this many different things of each kind. */
const MOST_WARNINGS = 5;
const warnedOf = { move: new Set<string>(), input: new Set<string>(), feature: new Set<string>() };
let unknownListener: (unknown: Unknown) => void = warnOnce;

/** From now on `listener` hears of every such thing, at every move, in place of the console. */
export function onUnknown(listener: (unknown: Unknown) => void): void {
  unknownListener = listener;
}

function warnOnce({ tier, kind, text }: Unknown): void {
  const told = warnedOf[kind];
  if (told.size >= MOST_WARNINGS || told.has(text)) return;
  told.add(text);
  (globalThis as { console?: { warn(text: string): void } }).console?.warn(
    `Ladderproof: the tier ${tier} does not know ${text}, and plays on. Unless that is merely rare, ` +
      "the game differs from the one that was measured." +
      (told.size === MOST_WARNINGS ? ` No further ${kind}s are told: onUnknown() hears of them all.` : ""),
  );
}

function tellUnknownFeatures(tier: TierName, rows: readonly (readonly number[])[]): void {
  const texts = new Set<string>();
  for (const row of rows) {
    if (row.length !== FEATURES.length) texts.add(`a row of ${row.length} features (it has ${FEATURES.length})`);
    FEATURE_BOUNDS.forEach(([low = -Infinity, high = Infinity], k) => {
      if (row[k]! < low || row[k]! > high) texts.add(`the feature ${FEATURES[k]} = ${row[k]}`);
    });
  }
  texts.forEach((text) => unknownListener({ tier, kind: "feature", text }));
}

/** Report what the tier does not know in the real position, never in one that a search or a look imagines. */
function tellUnknown<A extends Action>(tier: TierName, own: Thinker | undefined, state: InTurn<A>, legal: A[]): void {
  if (own?.playouts) return;
  const network = own?.network && !own.planes ? networkOf(own.network) : undefined;
  if (!network || network.encoding.features.length) {
    const rows = featuresOf(state);
    if (rows.length !== legal.length) {
      unknownListener({ tier, kind: "feature", text: `${rows.length} rows of features for ${legal.length} moves` });
    }
    tellUnknownFeatures(tier, rows);
  }
  if (!network) return;
  const { observation, names, levels } = network.encoding;
  for (const action of legal) {
    const key = rowKey(network, state, action);
    if (!network.rows.has(key)) unknownListener({ tier, kind: "move", text: `the move ${names ? key : actionText(action)}` });
  }
  if (observation) {
    const texts = new Set<string>();
    findUnknown(observation, turnedView(network, state), "observation", levels.columns, texts);
    texts.forEach((text) => unknownListener({ tier, kind: "input", text }));
  }
}

/**
 * Add to `texts` each place of `given` that `layout` passes over, or would read as another value.
 * `columns` holds the levels of each slot. It is null inside an `each`, whose slots hold sums.
 */
function findUnknown(layout: Layout, given: unknown, path: string, columns: number[][] | null, texts: Set<string>): void {
  const value = typeof given === "boolean" ? Number(given) : given;
  const isWord = layout.words?.some(([word]) => word === value);
  if (value === null || value === undefined) {
    if (layout.number !== undefined && layout.present === undefined) texts.add(`a missing ${path}`);
  } else if (typeof value === "number") {
    // Where whole numbers have slots of their own, they name things, as the cards of a hand do.
    const areNames = layout.words?.some(([word]) => typeof word === "number");
    const isKnown = areNames ? isWord : layout.number !== undefined && isNearLevels(value, columns?.[layout.number]);
    if (!isKnown) texts.add(`${path} = ${value}`);
  } else if (typeof value === "string" && (isWord || !layout.items)) {
    if (!isWord) texts.add(`${path} = "${value}"`);
  } else if (typeof value === "string" || Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = Array.from(value as ArrayLike<unknown>);
    // A list that never varied in length has no `each`, and must have all of its items.
    const count = Math.max(items.length, layout.length === undefined ? (layout.items?.length ?? 0) : 0);
    for (let k = 0; k < count; k++) {
      const [item, placed] = [items[k], layout.items?.[k]];
      const isCounted = layout.each && (!placed || typeof item === "string" || layout.each.words?.length);
      if (isCounted) findUnknown(layout.each!, item, `${path}[]`, null, texts);
      else findUnknown(placed ?? {}, item, `${path}[${k}]`, columns, texts);
    }
  } else {
    const [fields, parts] = [new Map(Object.entries(value as object)), new Map(Object.entries(layout.keys ?? {}))];
    fields.forEach((field, key) => findUnknown(parts.get(key) ?? {}, field, `${path}.${key}`, columns, texts));
    parts.forEach((part, key) => fields.has(key) || findUnknown(part, null, `${path}.${key}`, columns, texts));
  }
}

/** Whether a number is no further outside its levels than they are wide. Good play often goes a little outside. */
function isNearLevels(value: number, levels: readonly number[] | undefined): boolean {
  if (!levels) return true;
  const [low, high] = [levels[0]! / 4096, levels[levels.length - 1]! / 4096];
  return low - (high - low) <= value && value <= high + (high - low);
}
