// Ladderproof's random numbers. docs/reference/ports.md is the specification.

/** Return number `index` of the SplitMix64 stream `seed`, as 53 random bits. */
export function draw(seed, index) {
  let z = BigInt.asUintN(64, BigInt(seed) + BigInt(index + 1) * 0x9e3779b97f4a7c15n);
  z = BigInt.asUintN(64, (z ^ (z >> 30n)) * 0xbf58476d1ce4e5b9n);
  z = BigInt.asUintN(64, (z ^ (z >> 27n)) * 0x94d049bb133111ebn);
  return Number((z ^ (z >> 31n)) >> 11n);
}
