// A Math.random() that draws from a game's seed. docs/reference/ports.md is the specification.
import { draw, DRAW_RANGE } from "./draw.mjs";

/** A seed's numbers from this index on begin the streams of Math.random(), one for each step of a game. */
const DICE_STREAM = 2 ** 23;

/** Outside any step the seed is 0, so that loading the rules or reading a state gives the same on every run. */
let [diceSeed, diceStep, rolls] = [0, 0, 0];
/** This is the seed of the present stream. Most steps roll nothing, so it is null until the first roll. */
let streamSeed = null;

/** This stands in for Math.random(). */
export function seededRandom() {
  streamSeed ??= draw(typeof diceSeed === "string" ? numberFor(diceSeed) : diceSeed, DICE_STREAM + diceStep);
  return draw(streamSeed, rolls++) / DRAW_RANGE;
}

/** Begin the present stream again. */
export function restartDice() {
  rolls = 0;
}

/** Return what `action` gives while Math.random() draws from the stream of this `step` of `seed`, a number or a text. */
export function rolling(seed, step, action) {
  const outerRandom = Math.random;
  const [outerSeed, outerStep, outerStream, outerRolls] = [diceSeed, diceStep, streamSeed, rolls];
  if (outerRandom !== seededRandom) Math.random = seededRandom;
  diceSeed = seed;
  diceStep = step;
  streamSeed = null;
  rolls = 0;
  try {
    return action();
  } finally {
    if (outerRandom !== seededRandom) Math.random = outerRandom;
    diceSeed = outerSeed;
    diceStep = outerStep;
    streamSeed = outerStream;
    rolls = outerRolls;
  }
}

/** Return a seed of 52 bits for a text, from two FNV hashes. */
function numberFor(text) {
  let [low, high] = [0x811c9dc5, 0x050c5d1f];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193) >>> 0;
    high = Math.imul(high ^ text.charCodeAt(at) ^ (low >>> 16), 0x01000193) >>> 0;
  }
  return (high >>> 12) * 2 ** 32 + low;
}
