// Ports of `any_table.Raid` and `any_table.UnevenRps`, and a game whose seats depend on its board.

export class Raid {
  static seats = 3;
  static features = ["good"];
  newState(seed) {
    return new RaidState();
  }
}

class RaidState {
  round = 0;
  stake = null;
  points = [0, 0, 0];
  toMove() {
    if (this.round === 3) return null;
    return this.stake === null ? this.round : [2, 1, 0].filter((seat) => seat !== this.round);
  }
  legalActions(seat = null) {
    return this.stake === null ? [1, 2] : [0, 1, 2, 3];
  }
  play(move) {
    if (this.stake === null) return void (this.stake = move);
    const [[one, first], [other, second]] = Object.entries(move);
    this.points[first === second ? this.round : first > second ? one : other] += this.stake;
    [this.round, this.stake] = [this.round + 1, null];
  }
  scores() {
    return this.points;
  }
  winner() {
    return [0, 1, 2].filter((seat) => this.points[seat] === Math.max(...this.points));
  }
  actionFeatures(seat = null) {
    return this.legalActions(seat).map((action) => [this.stake ? action / 3 : -action]);
  }
  observation(seat) {
    return { points: this.points, round: this.round, stake: this.stake ?? 0 };
  }
}

const BEATS = { rock: "scissors", paper: "rock", scissors: "paper" };

export class UnevenRps {
  static features = ["good"];
  static playsForScore = true;
  newState(seed) {
    return new UnevenRpsState();
  }
}

class UnevenRpsState {
  throws = null;
  toMove() {
    return this.throws ? null : [0, 1];
  }
  legalActions(seat) {
    return Object.keys(BEATS);
  }
  play(throws) {
    this.throws = [throws[0], throws[1]];
  }
  winner() {
    return [0, 1].filter((seat) => this.throws && BEATS[this.throws[seat]] === this.throws[1 - seat]);
  }
  scores() {
    return [0, 1].map((seat) => (!this.winner().includes(seat) ? 0 : this.throws[seat] === "rock" ? 2 : 1));
  }
  actionFeatures(seat) {
    return [[0], [1], [0]];
  }
  observation(seat) {
    return [0];
  }
}

/** Every seat at once names its own number or the next, and those who name their own win. */
export class Names {
  static boards = ["alone", "five", "teams", "coop"];
  static features = ["named"];
  constructor(board) {
    this.seats = { alone: 1, five: 5, teams: 4, coop: 2 }[board];
    this.teams = {
      teams: [
        [0, 2],
        [1, 3],
      ],
      coop: [[0, 1]],
    }[board];
  }
  newState(seed) {
    return new NamesState(Array.from({ length: this.seats }, (_, seat) => seat));
  }
}

class NamesState {
  constructor(seats, named = null, copiedFor = null) {
    Object.assign(this, { seats, named, copiedFor });
  }
  toMove() {
    return this.named ? null : new Set(this.seats);
  }
  legalActions(seat) {
    return [seat, seat + 1];
  }
  actionFeatures(seat) {
    return [[seat], [seat + 1]];
  }
  actionName(action, seat) {
    return `${seat} names ${action}`;
  }
  actionMark(action, seat) {
    return action === seat ? null : "never";
  }
  play(named) {
    this.named = this.seats.map((seat) => named[seat]);
  }
  winner() {
    return this.seats.filter((seat) => this.named[seat] === seat);
  }
  scores() {
    return { ...(this.named ?? this.seats) };
  }
  observation(seat) {
    return [this.copiedFor];
  }
  searchCopy(seed, seat) {
    return new NamesState(this.seats, this.named, seat);
  }
}
