// The twin of maze.py.
const PRIME = 2 ** 31 - 1;

export class Maze {
  newState(seed) {
    return new Walk(seed % 9973, 0, 0, 0, seed % PRIME);
  }
}

class Walk {
  won = null;

  constructor(room, turned, seat, plies, luck) {
    Object.assign(this, { room, turned, seat, plies, luck });
  }

  toMove() {
    return this.won === null && this.plies < 24 ? this.seat : null;
  }

  legalActions() {
    return [0, 1, 2].map((door) => (door + this.turned) % 4);
  }

  actionFeatures() {
    return this.legalActions().map((door) => [door]);
  }

  play(door) {
    this.luck = (this.luck * 48271 + 1) % PRIME;
    const [roll, drawn] = [this.luck % 12, (this.room * 48271 + door * 1234567 + 1) % PRIME];
    this.plies++;
    if (drawn % 43 < 2 && roll !== 0) this.won = (this.seat + (drawn % 43)) % 2;
    else if (drawn % 5 < 3) [this.room, this.turned] = [drawn, Number(roll === 1)];
    else [this.room, this.turned, this.seat] = [this.room + 1, door, 1 - this.seat];
  }

  winner() {
    return this.won;
  }

  searchCopy(seed) {
    return new Walk(this.room, this.turned, this.seat, this.plies, seed % PRIME);
  }
}
