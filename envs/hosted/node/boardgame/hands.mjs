// Naming a move by the card that it plays, where its argument is only a place in the player's hand.
//
// A network learns next to nothing of `play(2)`, whose card is another in every position, and much of `play(Ace)`.
// A *hand* is a list that `ladderproof.hidden` gives an owner, and that this owner can see.
import { isPlainObject } from "./data.mjs";
import { textOf } from "./options.mjs";
import { randomPositions } from "./sampling.mjs";

/** So many positions of random games are looked at, and so many moves are tried in each. */
const [POSITIONS_FOR_HANDS, TRIES_FOR_HANDS] = [120, 4];
/** An argument is a place in a hand if the card there leaves it in this part of the tries, and this often at least. */
const [USUALLY_LEAVES, FEWEST_LEAVINGS] = [0.8, 4];
const CARD_NAME_KEYS = ["name", "title", "label", "alt"];

export class CardNames {
  #Snapshot;
  #places = null;

  constructor(Snapshot) {
    this.#Snapshot = Snapshot;
  }

  /** Return the name of an option of the player who has `seen` this, which is its text unless it plays a card. */
  nameOf(option, seen) {
    const place = (this.#places ??= this.#findPlaces()).get(option.move);
    const card = place && this.#Snapshot.secrets.handsIn(seen)[place.hand]?.[option.args[place.argument]];
    if (card == null) return textOf(option);
    const texts = option.args.map((value, index) => (index === place.argument ? labelOf(card) : JSON.stringify(value)));
    return `${option.move}(${texts.join(", ")})`;
  }

  /** Return, by the move's name, which `argument` is a place in which `hand`. It is the same on every run. */
  #findPlaces() {
    const tallies = new Map();
    try {
      for (const { move, leaves, ...place } of this.#sampledTries()) {
        const key = JSON.stringify([move, place]);
        const { tries = 0, leavings = 0 } = tallies.get(key) ?? {};
        tallies.set(key, { move, place, tries: tries + 1, leavings: leavings + leaves });
      }
    } catch {
      // Real play meets the same fault, and can say which moves led to it.
    }
    const isPlace = ({ tries, leavings }) => leavings >= Math.max(FEWEST_LEAVINGS, USUALLY_LEAVES * tries);
    const found = [...tallies.values()].filter(isPlace).sort((one, other) => one.leavings - other.leavings);
    return new Map(found.map(({ move, place }) => [move, place]));
  }

  /** Yield what `#cardsAtArguments` does, for some moves of random games. */
  *#sampledTries() {
    let positions = 0;
    for (const { known, mover } of randomPositions(this.#Snapshot)) {
      if (++positions > POSITIONS_FOR_HANDS) return;
      const options = mover === null ? [] : [...known.options(mover).values()];
      const stride = Math.ceil(options.length / TRIES_FOR_HANDS);
      for (const option of options.filter((_, index) => (index + positions) % stride === 0)) {
        yield* this.#cardsAtArguments(known, mover, option);
      }
    }
  }

  /** Yield each `argument` of an option's `move` that is a place in some `hand`, and whether the card there `leaves` it. */
  *#cardsAtArguments(snapshot, player, option) {
    const after = option.move && option.args.some(Number.isInteger) && snapshot.tryAfter(player, option);
    if (!after) return;
    const [hands, later] = [snapshot, after].map((each) => this.#Snapshot.secrets.handsIn(each.seenBy(player)));
    const copies = (cards, card) => cards.filter((each) => JSON.stringify(each) === JSON.stringify(card)).length;
    for (const [hand, cards] of hands.entries()) {
      for (const [argument, value] of option.args.entries()) {
        const card = Number.isInteger(value) ? cards[value] : null;
        if (card == null) continue;
        yield { move: option.move, hand, argument, leaves: copies(later[hand] ?? [], card) < copies(cards, card) };
      }
    }
  }
}

/** Return a card's own name if it has one, and otherwise all that it holds besides an id. */
function labelOf(card) {
  if (!isPlainObject(card)) return typeof card === "string" ? card : JSON.stringify(card);
  const { id, ...face } = card;
  const name = CARD_NAME_KEYS.map((key) => card[key]).find((text) => typeof text === "string");
  return name ?? (Object.values(face).map(labelOf).join(" ") || String(id));
}
