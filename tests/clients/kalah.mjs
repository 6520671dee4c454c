// The twin of examples/kalah. It has no searchCopy, so the host's and the export's own are used.
const sum = (seeds) => seeds.reduce((a, b) => a + b, 0);

export class Kalah {
  static name = "kalah";
  static boards = [4, 6];
  static defaultBoards = [6];

  constructor(board) {
    this.pits = board;
  }

  newState() {
    const side = [...new Array(this.pits).fill(4), 0];
    return new Position(this.pits, [...side, ...side]);
  }
}

export class FeaturedKalah extends Kalah {
  newState() {
    return new FeaturedPosition(this.pits, super.newState().holes);
  }
}

class Position {
  seat = 0;

  constructor(pits, holes) {
    Object.assign(this, { pits, holes });
  }

  toMove() {
    return this.seat;
  }

  legalActions() {
    return this.observation(this.seat).flatMap((seeds, pit) => (seeds && pit < this.pits ? [pit] : []));
  }

  play(action) {
    const { pits, holes, seat } = this;
    const [first, skipped] = [seat * (pits + 1), (1 - seat) * (pits + 1) + pits];
    let hole = first + action;
    for (let seeds = holes.splice(hole, 1, 0)[0]; seeds; ) {
      hole = (hole + 1) % holes.length;
      if (hole !== skipped) [holes[hole], seeds] = [holes[hole] + 1, seeds - 1];
    }
    if (first <= hole && hole < first + pits && holes[hole] === 1 && holes[2 * pits - hole]) {
      holes[first + pits] += 1 + holes[2 * pits - hole];
      holes[hole] = holes[2 * pits - hole] = 0;
    }
    this.seat = hole === first + pits ? seat : 1 - seat;
    const sides = [holes.slice(0, pits + 1), holes.slice(pits + 1)];
    if (sides.some((side) => sum(side) === side[pits])) {
      this.holes = sides.flatMap((side) => [...new Array(pits).fill(0), sum(side)]);
      this.seat = null;
    }
  }

  scores() {
    return [this.holes[this.pits], this.holes.at(-1)];
  }

  winner() {
    const [first, second] = this.scores();
    return this.seat !== null || first === second ? null : Number(second > first);
  }

  observation(seat) {
    const first = seat * (this.pits + 1);
    return [...this.holes.slice(first), ...this.holes.slice(0, first)];
  }
}

class FeaturedPosition extends Position {
  actionFeatures() {
    const { pits, holes, seat } = this;
    return this.legalActions().map((pit) => {
      const after = Object.assign(new Position(pits, [...holes]), { seat });
      after.play(pit);
      const [before, now] = [this.observation(seat), after.observation(seat)];
      const [mine, theirs, banked] = [now.slice(0, pits), now.slice(pits + 1, -1), now[pits] - before[pits]];
      const given = sum(now.slice(pits + 1)) - sum(before.slice(pits + 1));
      const empty = mine.filter((seeds) => !seeds).length;
      const own = [banked / 4, after.seat === seat, banked > 1, given / 4, pit / pits, sum(mine) / 16, empty / pits];
      return [...own, ...threats(theirs, mine), ...threats(mine, theirs)];
    });
  }
}

function threats(own, facing) {
  const ends = own.flatMap((seeds, pit) => (seeds ? [pit + seeds] : []));
  const captures = ends.filter((end) => own[end] === 0).map((end) => facing.at(-1 - end));
  return [ends.filter((end) => end === own.length).length, Math.max(0, ...captures) / 4];
}
