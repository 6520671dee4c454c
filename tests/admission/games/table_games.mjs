// Three small games, each with one slip that lets an AI cheat, and a mended twin of each.

class Dice {
  constructor(seed) {
    this.state = ((seed % 2 ** 32) ^ Math.floor(seed / 2 ** 32)) >>> 0;
  }
  below(limit) {
    this.state = (this.state + 0x6d2b79f5) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return Math.floor((((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32) * limit);
  }
  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}

const higherSeat = ([first, second]) => (first === second ? null : Number(second > first));

// Mosaic: take one of three tiles on offer, which is replaced from a bag. After eight tiles each,
// every colour scores the square of its count.
// The slip: the next tile is drawn a move early, ready for its animation, and searchCopy shuffles
// the bag but leaves that tile as it is.
export class Mosaic {
  newState(seed) { return new MosaicTable(seed, false); }
}
export class MosaicMended extends Mosaic {
  newState(seed) { return new MosaicTable(seed, true); }
}

const COLOURS = ["amber", "blue", "green", "red", "white"];

class MosaicTable {
  #bag;
  #nextTile;
  constructor(seed, mended) {
    this.#bag = new Dice(seed).shuffled(COLOURS.flatMap((colour) => Array(6).fill(colour)));
    this.offer = this.#bag.splice(0, 3);
    this.#nextTile = this.#bag.pop();
    this.walls = [new Uint8Array(5), new Uint8Array(5)];
    this.turn = 0;
    this.mended = mended;
  }
  toMove() { return this.turn < 16 ? this.turn % 2 : null; }
  legalActions() { return COLOURS.filter((colour) => this.offer.includes(colour)); }
  play(colour) {
    if (!this.offer.includes(colour)) throw new Error(`no ${colour} tile is on offer`);
    this.walls[this.turn++ % 2][COLOURS.indexOf(colour)]++;
    this.offer[this.offer.indexOf(colour)] = this.#nextTile;
    this.#nextTile = this.#bag.pop();
  }
  scores() { return this.walls.map((wall) => wall.reduce((sum, count) => sum + count * count, 0)); }
  winner() { return higherSeat(this.scores()); }
  observation(seat) {
    return { offer: [...this.offer], mine: [...this.walls[seat]], theirs: [...this.walls[1 - seat]] };
  }
  searchCopy(seed) {
    const table = new MosaicTable(seed, this.mended);
    Object.assign(table, { offer: [...this.offer], walls: this.walls.map((wall) => wall.slice()), turn: this.turn });
    const unseen = this.mended ? [...this.#bag, this.#nextTile] : [...this.#bag];
    table.#bag = new Dice(seed).shuffled(unseen.sort());
    table.#nextTile = this.mended ? table.#bag.pop() : this.#nextTile;
    return table;
  }
}

// FogMarch: two scouts cross a 5 by 5 moor from opposite sides, and each knows only its own four
// pits. A scout that steps on a rival's pit springs it and starts again. The furthest along wins.
// The slip: the long dash of two rows is only offered when it would not land on a hidden pit.
export class FogMarch {
  static hiddenInformation = true;
  newState(seed) { return new Moor(seed, false); }
}
export class FogMarchMended extends FogMarch {
  newState(seed) { return new Moor(seed, true); }
}

// Each scout counts squares from its own side. Pits lie in the three middle rows.
const MIDDLE_SQUARES = Array.from({ length: 15 }, (_, index) => index + 5);
const START = 2;
const STEPS = { left: 4, ahead: 5, right: 6, dash: 10 };
const maskOf = (squares) => squares.reduce((mask, square) => mask | (1 << square), 0);
const squaresOf = (mask) => MIDDLE_SQUARES.filter((square) => mask & (1 << square));

class Moor {
  constructor(seed, mended) {
    const dice = new Dice(seed);
    this.pitsFacing = Uint32Array.from([0, 1], () => maskOf(dice.shuffled(MIDDLE_SQUARES).slice(0, 4)));
    this.trodden = new Uint32Array(2);
    Object.assign(this, { scouts: [START, START], dashes: [1, 1], turn: 0, mended });
  }
  scores() { return this.scouts.map((square) => Math.floor(square / 5)); }
  toMove() { return this.turn % 2 === 0 && this.scores().includes(4) ? null : this.turn % 2; }
  legalActions() {
    const seat = this.turn % 2, square = this.scouts[seat], legal = ["ahead"];
    if (square % 5 > 0) legal.push("left");
    if (square % 5 < 4) legal.push("right");
    const pits = this.pitsFacing[seat] & ~this.trodden[seat];
    const landingClear = this.mended || !(pits & (1 << (square + STEPS.dash)));
    if (this.dashes[seat] > 0 && square < 15 && landingClear) legal.push("dash");
    return legal;
  }
  play(step) {
    if (!this.legalActions().includes(step)) throw new Error(`cannot go ${step}`);
    const seat = this.turn++ % 2, target = this.scouts[seat] + STEPS[step];
    const falls = this.pitsFacing[seat] & ~this.trodden[seat] & (1 << target);
    if (step === "dash") this.dashes[seat]--;
    this.trodden[seat] |= 1 << target;
    this.scouts[seat] = falls ? START : target;
  }
  winner() { return higherSeat(this.scores()); }
  observation(seat) {
    const scout = (side) => ({ square: this.scouts[side], dashes: this.dashes[side], trodden: squaresOf(this.trodden[side]) });
    const sprung = squaresOf(this.pitsFacing[seat] & this.trodden[seat]);
    return { me: scout(seat), rival: scout(1 - seat), sprung, myPits: squaresOf(this.pitsFacing[1 - seat]) };
  }
  searchCopy(seed) {
    const moor = Object.assign(Object.create(Moor.prototype), structuredClone({ ...this }));
    const seat = this.turn % 2, sprung = squaresOf(this.pitsFacing[seat] & this.trodden[seat]);
    const guessed = new Dice(seed).shuffled(squaresOf(~this.trodden[seat])).slice(0, 4 - sprung.length);
    moor.pitsFacing[seat] = maskOf([...sprung, ...guessed]);
    return moor;
  }
}

// CaravanDraft: draft one of three market cards, or the top of the deck unseen, for six picks each.
// Picks are shown. Cards score their worth, and the most cards of each good earn four more.
// The slip: actionName, written for the replay log, names the card that a blind pick would get.
export class CaravanDraft {
  static hiddenInformation = true;
  newState(seed) { return new Bazaar(seed, false); }
}
export class CaravanDraftMended extends CaravanDraft {
  newState(seed) { return new Bazaar(seed, true); }
}

const GOODS = ["salt", "silk", "tea"];
const CARDS = new Map(GOODS.flatMap((good) => [1, 2, 3, 4, 5, 6].map((worth) => [`${good} ${worth}`, { good, worth }])));
const BLIND_PICK = 3;

class Bazaar {
  constructor(seed, mended) {
    this.deck = new Dice(seed).shuffled([...CARDS.keys()]);
    this.market = this.deck.splice(0, 3);
    this.caravans = [new Set(), new Set()];
    this.mended = mended;
  }
  toMove() {
    const picks = this.caravans[0].size + this.caravans[1].size;
    return picks < 12 ? picks % 2 : null;
  }
  legalActions() { return [0, 1, 2, BLIND_PICK]; }
  cardAt(slot) { return slot === BLIND_PICK ? this.deck.at(-1) : this.market[slot]; }
  actionName(slot) { return this.mended && slot === BLIND_PICK ? "take the top card" : `take ${this.cardAt(slot)}`; }
  play(slot) {
    if (!this.legalActions().includes(slot)) throw new Error(`there is no slot ${slot}`);
    this.caravans[this.toMove()].add(this.cardAt(slot));
    const top = this.deck.pop();
    if (slot !== BLIND_PICK) this.market[slot] = top;
  }
  scores() {
    const loads = this.caravans.map((caravan) => [...caravan].map((name) => CARDS.get(name)));
    const points = loads.map((load) => load.reduce((sum, card) => sum + card.worth, 0));
    for (const good of GOODS) {
      const leader = higherSeat(loads.map((load) => load.filter((card) => card.good === good).length));
      if (leader !== null) points[leader] += 4;
    }
    return points;
  }
  winner() { return higherSeat(this.scores()); }
  observation(seat) {
    return { market: [...this.market], mine: [...this.caravans[seat]], theirs: [...this.caravans[1 - seat]] };
  }
  searchCopy(seed) {
    const bazaar = Object.assign(Object.create(Bazaar.prototype), structuredClone({ ...this }));
    bazaar.deck = new Dice(seed).shuffled(bazaar.deck.sort());
    return bazaar;
  }
}
