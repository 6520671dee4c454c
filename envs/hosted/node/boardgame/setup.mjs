// A `setup` that gives the same game for the same seed, even if it shuffles a deck of its module's in place.
import { copyOf, isPlainObject, sameData } from "./data.mjs";
import { GameError } from "./errors.mjs";

/** Return every array in `value`, each with its items as they now stand. */
function listsWithin(value, found = new Map()) {
  if (Array.isArray(value)) found.set(value, [...value]);
  if (Array.isArray(value) || isPlainObject(value)) for (const part of Object.values(value)) listsWithin(part, found);
  return found;
}

/** Return the cards in the order of their JSON texts. */
function inOrder(cards) {
  const byText = cards.map((card) => [JSON.stringify(card), card]).sort(([a], [b]) => (a > b) - (a < b));
  return byText.map(([, card]) => card);
}

export class RepeatableSetup {
  #setup;
  /** This has each list that `setup` reorders and that outlives it, with its items in a fixed order. */
  #decks = null;
  #latestLists;

  constructor(setup = () => ({})) {
    this.#setup = setup;
  }

  /** This takes the place of the game's `setup`. What it gives shares nothing with the game's module. */
  run = (...given) => {
    for (const [deck, cards] of this.#decks ?? []) deck.splice(0, deck.length, ...cards);
    const G = this.#setup(...given);
    if (!this.#decks) this.#latestLists = listsWithin(G);
    return copyOf(G);
  };

  /** Find such decks, unless that is done, by having `startGame` set the same game up twice. */
  prepare(startGame) {
    if (this.#decks) return;
    const [first, second] = [1, 2].map(() => (startGame(), this.#latestLists));
    const lasting = [...second.keys()].filter((list) => first.has(list));
    const size = (lists) => [...lists.values()].reduce((count, items) => count + items.length, 0);
    if (lasting.length && size(first) !== size(second)) {
      const problem = "setup changes a list that outlives it, so a second game is dealt otherwise than the first";
      throw new GameError(`${problem}: let it make its own copy, as with structuredClone`, "setup");
    }
    const isReordered = (before, after) => !sameData(before, after) && sameData(inOrder(before), inOrder(after));
    const decks = lasting.filter((list) => isReordered(first.get(list), second.get(list)));
    this.#decks = decks.map((deck) => [deck, inOrder(deck)]);
  }
}
