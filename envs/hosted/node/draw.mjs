// Ladderproof's random numbers. docs/reference/ports.md is the specification.

/** Every drawn number, and every seed, is below this. */
export const DRAW_RANGE = 2 ** 53;

/** Return number `index` of the SplitMix64 stream `seed`, as 53 random bits. */
export function draw(seed, index) {
  let z = BigInt.asUintN(64, BigInt(seed) + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return Number((z ^ (z >> 31n)) >> 11n);
}

/** A copy's random numbers from this index on guess the seats' choices. */
const GUESS_STREAM = 2 ** 22;

/** Return which of its `choices` a search copy from `seed` supposes that `seat` has made. */
export const guessedChoice = (choices, seed, seat) => choices[draw(seed, GUESS_STREAM + Number(seat)) % choices.length];
