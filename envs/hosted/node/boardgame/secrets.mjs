// The view and the redraw that follow from `ladderproof.hidden`, which says what is hidden from whom.
//
// A hidden list holds *cards*, whatever they are in the game, and any other hidden value is one card. A *pack* is the
// cards that may take each other's places, such as a deck and the hands dealt from it.
import { isPlainObject } from "./data.mjs";
import { GameError } from "./errors.mjs";
import { Path, withValueAt } from "./paths.mjs";

const HIDDEN_FROM = {
  all: () => true,
  others: (playerID, owner) => playerID !== owner,
  owner: (playerID, owner) => playerID === owner,
};

export class Secrets {
  #parts;
  #packs;
  #sampleDeals;

  /** `sampleDeals` returns the `{ G, plugins }` of some new games, and is called when a redraw first needs them. */
  constructor(hidden, sampleDeals) {
    if (!isPlainObject(hidden)) {
      const example = '{ "G.deck": "all", "G.hands.{id}": "others" }';
      throw new GameError(`ladderproof.hidden must say from whom each part is hidden, as in  ${example}`, "hidden");
    }
    this.#parts = Object.entries(hidden).map(([text, from]) => hiddenPart(new Path(text, "hidden"), from));
    this.#sampleDeals = sampleDeals;
  }

  /** Return the places in `seen`, which is `{ G, ctx, plugins, playerID }`, that its player must not see. */
  #placesHiddenIn(seen) {
    return this.#parts.flatMap((part) =>
      part.path.placesIn(seen).flatMap((place) => (part.hides(seen, place) ? [{ ...place, part }] : [])),
    );
  }

  /** Return `seen` with null for each hidden card, so that a list still shows its length. */
  masked(seen) {
    const mask = (view, { keys, value }) =>
      withValueAt(view, keys, Array.isArray(value) ? value.map(() => null) : null);
    return this.#placesHiddenIn(seen).reduce(mask, seen);
  }

  /** Return the lists in `seen` that belong to its player, of those that may be hidden. */
  handsIn(seen) {
    const places = this.#parts.flatMap(({ path }) => path.placesIn(seen));
    return places
      .filter(({ owner, value }) => owner === seen.playerID && Array.isArray(value))
      .map(({ value }) => value);
  }

  /** Whether `data` has any card that is hidden from someone. */
  holdsCards(data) {
    return this.#parts.some(({ path }) => path.placesIn(data).some(({ value }) => cardsIn(value).length > 0));
  }

  /** Return how many cards lie in each place that is hidden in `seen`. */
  sizesIn(seen) {
    return this.#placesHiddenIn(seen).map(({ keys, value }) => [keys, Array.isArray(value) ? value.length : 1]);
  }

  /**
   * Return `seen` with its hidden cards drawn anew by Math.random(). If it `isView`, a server has replaced them with
   * blanks. `view` returns what the player can see.
   */
  redrawn(seen, isView, view) {
    const packs = (this.#packs ??= new Packs(this.#parts, this.#sampleDeals()));

    // Gather the places of the cards by pack, and by owner where each player has a pack of their own.
    const places = this.#placesHiddenIn(seen).map((place) => ({ ...place, cards: [place.value].flat() }));
    const pools = new Map();
    for (const place of places) {
      place.cards.forEach((card, index) => {
        const pack = isView ? packs.ofPart(place.part) : card == null ? null : packs.ofCard(card, place.part);
        if (!pack) return;
        const key = `${pack.number} ${pack.isPrivate && place.owner}`;
        if (!pools.has(key)) pools.set(key, { pack, slots: [] });
        pools.get(key).slots.push({ place, index });
      });
    }

    // To shuffle part of a pack would keep the secret of which cards are in play, so that is dealt afresh.
    for (const { pack, slots } of pools.values()) {
      const cards =
        pack.isWhole && !isView
          ? shuffled(slots.map(({ place, index }) => place.cards[index]))
          : pack.dealtAfresh(
              slots.map(({ place }) => place),
              view(),
            );
      slots.forEach(({ place, index }, k) => (place.cards[index] = cards[k]));
    }
    const put = (data, { keys, value, cards }) => withValueAt(data, keys, Array.isArray(value) ? cards : cards[0]);
    return places.reduce(put, seen);
  }
}

/** Return a `path` with `hides(seen, place)`, which says whether a place of it is hidden from the player of `seen`. */
function hiddenPart(path, from) {
  if (typeof from === "function") return { path, hides: (seen, { stars, owner }) => from(seen, ...stars, owner) };
  const problem = `ladderproof.hidden hides ${path.text} from ${JSON.stringify(from)}`;
  if (!Object.keys(HIDDEN_FROM).includes(from)) {
    throw new GameError(`${problem}: write "all", "others", "owner" or a function`, "hidden");
  }
  if (from !== "all" && !path.hasOwner) {
    throw new GameError(`${problem}, so put {id} where its owner's id stands, as in "G.hands.{id}"`, "hidden");
  }
  return { path, hides: ({ playerID }, { owner }) => HIDDEN_FROM[from](playerID, owner) };
}

const cardsIn = (value) => [value].flat().filter((card) => card != null);

function shuffled(cards) {
  for (let last = cards.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

/** The packs of a game, as some sample deals show them. Parts that are ever dealt the same card share a pack. */
class Packs {
  #all = [];
  #byPart = new Map();
  #byText = new Map();

  constructor(parts, deals) {
    // Decks come first, so that a hand which draws on two of them does not join them into one.
    for (const part of [...parts].sort((one, other) => one.path.hasOwner - other.path.hasOwner)) {
      const dealt = deals.flatMap((data, deal) =>
        part.path
          .placesIn(data)
          .flatMap(({ keys, value, owner }) =>
            cardsIn(value).map((card) => ({ card, text: JSON.stringify(card), deal, owner, place: String(keys) })),
          ),
      );
      if (!dealt.length) continue;
      const known = dealt.map(({ text }) => this.#byText.get(text)).find(Boolean);
      if (!known) this.#all.push(new Pack(this.#all.length));
      this.#byPart.set(part, known ?? this.#all.at(-1));
      for (const each of dealt) {
        if (!this.#byText.has(each.text)) this.#byText.set(each.text, this.#byPart.get(part));
        this.#byText.get(each.text).dealt.push(each);
      }
    }
    for (const pack of this.#all) pack.judge(deals);
  }

  /** Return the pack that is dealt to a part, or undefined if it starts empty. */
  ofPart(part) {
    return this.#byPart.get(part);
  }

  /** Return the pack of a card that lies in `part`, or undefined for a secret that a player has made, such as a bid. */
  ofCard(card, part) {
    const own = this.ofPart(part);
    return own && this.#all.length === 1 ? own : (this.#byText.get(JSON.stringify(card)) ?? own);
  }
}

class Pack {
  /** This has every card of the pack that a sample deal hid: its `text`, the `deal`'s number, its `place` and `owner`. */
  dealt = [];
  /** Whether every deal has the same cards, wherever they lie. Dice do not, nor does a deck with some left in the box. */
  isWhole = false;
  /** Whether each player is always dealt the same cards. */
  isPrivate = false;
  #hasTwins = false;

  constructor(number) {
    this.number = number;
  }

  /** Work out what kind of pack this is, once all of the sample `deals` are in `dealt`. */
  judge(deals) {
    const texts = new Set(this.dealt.map(({ text }) => text));
    const byDeal = deals.map((_, number) => this.dealt.filter(({ deal }) => deal === number));
    const areAlike = (lists) => new Set(lists.map((list) => String(list.sort()))).size === 1;
    const owned = byDeal.map((cards) => cards.map(({ owner, text }) => `${owner} ${text}`));
    const hidden = byDeal.map((cards) => cards.map(({ text }) => text));
    this.isWhole = areAlike(hidden) || areAlike(deals.map((data) => textsIn(data).filter((text) => texts.has(text))));
    this.isPrivate = this.dealt.every(({ owner }) => owner !== null) && areAlike(owned);
    this.#hasTwins = hidden.some((cards) => new Set(cards).size < cards.length);
  }

  /** Return a card for each of these places, from the sample deals alone. If all differ, none is already in `view`. */
  dealtAfresh(places, view) {
    const taken = new Set(this.#hasTwins ? [] : textsIn({ G: view.G, plugins: view.plugins }));
    return places.map(({ keys }) => {
      const where = String(keys);
      const free = this.dealt.filter(({ text }) => !taken.has(text));
      const choices = [free.filter(({ place }) => place === where), free, this.dealt].find((list) => list.length);
      const { card, text } = choices[Math.floor(Math.random() * choices.length)];
      if (!this.#hasTwins) taken.add(text);
      return card;
    });
  }
}

/** Return the JSON text of `value`, and of everything inside it. */
function textsIn(value) {
  const inner = typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
  return [JSON.stringify(value), ...inner];
}
