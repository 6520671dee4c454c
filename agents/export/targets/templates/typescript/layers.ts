
// ---- A network's layers. ----
//
// Most of a layer's inputs are zero, so the others are listed, and its outputs are summed over that list, a tile of 32
// at a time. One block of memory holds a tile's sums, two such lists, two layers' outputs, and then for each layer its
// constants and its weights, by tile, input and output. An entry of a list is two words: the place of the input's
// weights in a tile, and its value. An entry of zeros follows the last, so that they can be taken in pairs.

const TILE = 32;
const CEILING = 1023;
const WASM_PAGE_BYTES = 65536;
/** This is layers.wat of Ladderproof's source, compiled. */
const KERNELS_IN_WEBASSEMBLY =
  "AGFzbQEAAAABFAJgA39/fwBgCX9/f39/f39/fwF/AhABBGhvc3QGbWVtb3J5AgABAwMCAAEHEgIEc3VtcwAAB3Rocm91Z2gAAQrcBQLYAwICfwt7" +
  "AkADQCABIAJPDQEgACABKAIAQQF0aiEDIAAgASgCCEEBdGohBCABKAIEIAEoAgxBEHRy/REhBSAD/QAEACEGIAT9AAQAIQcgCCAFIAYgB/0NAAEQ" +
  "EQIDEhMEBRQVBgcWF/26Af2uASEIIAkgBSAGIAf9DQgJGBkKCxobDA0cHQ4PHh/9ugH9rgEhCSAD/QAEECEGIAT9AAQQIQcgCiAFIAYgB/0NAAEQ" +
  "EQIDEhMEBRQVBgcWF/26Af2uASEKIAsgBSAGIAf9DQgJGBkKCxobDA0cHQ4PHh/9ugH9rgEhCyAD/QAEICEGIAT9AAQgIQcgDCAFIAYgB/0NAAEQ" +
  "EQIDEhMEBRQVBgcWF/26Af2uASEMIA0gBSAGIAf9DQgJGBkKCxobDA0cHQ4PHh/9ugH9rgEhDSAD/QAEMCEGIAT9AAQwIQcgDiAFIAYgB/0NAAEQ" +
  "EQIDEhMEBRQVBgcWF/26Af2uASEOIA8gBSAGIAf9DQgJGBkKCxobDA0cHQ4PHh/9ugH9rgEhDyABQRBqIQEMAAsLQQAgCP0LBABBACAJ/QsEEEEA" +
  "IAr9CwQgQQAgC/0LBDBBACAM/QsEQEEAIA39CwRQQQAgDv0LBGBBACAP/QsEcAv/AQIDfwF7A0AgACAEIAUQAEEAIQpBACELA0AgCkECdP0ABAAg" +
  "A/0ABAD9rgH9+gEgA/0ABBD95gH9aP34ASEMIAwgBiAKQQJ0av0ABAAgB/0R/U79rgEhDCAMQQD9Ef24AUH/B/0R/bYBIQwgBiAKQQJ0aiAM/QsE" +
  "ACALIAz9oQH9pAEgCnRyIQsgA0EgaiEDIApBBGoiCkEgSQ0ACwJAA0AgC0UNASALaCEKIAggCSAKakEFdDYCACAIIAYgCkECdGooAgA2AgQgCEEI" +
  "aiEIIAsgC0EBa3EhCwwACwsgACABaiEAIAZBgAFqIQYgCUEgaiEJIAJBAWsiAg0ACyAICw==";

/** A layer as it is exported. Its weights are in base 64, by output, each of so many `bytes` with the low one first. */
interface PackedLayer {
  weights: string;
  bytes: number;
  biases: number[];
  shifts: number[];
}

interface Layer {
  /** These two are addresses. */
  constants: number;
  weights: number;
  inputs: number;
  biases: number[];
  shifts: number[];
}

/** The inner loops, as layers.wat describes them. All of their addresses count bytes. */
interface Kernels {
  sums(tile: number, list: number, end: number): void;
  through(
    tile: number, tileBytes: number, tiles: number, constants: number,
    list: number, end: number, outputs: number, kept: number, next: number,
  ): number;
}

/** Decode base 64, for which Node and browsers share no function. */
function bytesOf(text: string): Uint8Array {
  const values = new Uint8Array(128);
  const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (let k = 0; k < digits.length; k++) values[digits.charCodeAt(k)] = k;
  const count = text.endsWith("=") ? text.indexOf("=") : text.length;
  const bytes = new Uint8Array(Math.floor((count * 6) / 8));
  for (let at = 0, held = 0, bits = 0, next = 0; at < count; at++) {
    held = ((held & 255) << 6) | values[text.charCodeAt(at)]!;
    if ((bits += 6) >= 8) bytes[next++] = held >> (bits -= 8);
  }
  return bytes;
}

/** Return memory of this size with its kernels, which are plain ones where WebAssembly or its vectors can't be used. */
function newMemory(bytes: number): { buffer: ArrayBuffer; kernels: Kernels } {
  try {
    const { Instance, Memory, Module } = (globalThis as any).WebAssembly;
    const memory = new Memory({ initial: Math.ceil(bytes / WASM_PAGE_BYTES) });
    const { exports } = new Instance(new Module(bytesOf(KERNELS_IN_WEBASSEMBLY)), { host: { memory } });
    return { buffer: memory.buffer, kernels: { sums: exports.sums, through: exports.through } };
  } catch {
    const buffer = new ArrayBuffer(bytes);
    return { buffer, kernels: plainKernels(buffer) };
  }
}

function plainKernels(buffer: ArrayBuffer): Kernels {
  const words = new Int32Array(buffer);
  const floats = new Float32Array(buffer);
  const weights = new Int16Array(buffer);

  function sums(tile: number, list: number, end: number): void {
    for (let output = 0; output < TILE; output += 4) {
      let [a, b, c, d] = [0, 0, 0, 0];
      for (let entry = list >> 2; entry < end >> 2; entry += 2) {
        const at = (tile >> 1) + output + words[entry]!;
        const value = words[entry + 1]!;
        a = (a + Math.imul(value, weights[at]!)) | 0;
        b = (b + Math.imul(value, weights[at + 1]!)) | 0;
        c = (c + Math.imul(value, weights[at + 2]!)) | 0;
        d = (d + Math.imul(value, weights[at + 3]!)) | 0;
      }
      words[output] = a;
      words[output + 1] = b;
      words[output + 2] = c;
      words[output + 3] = d;
    }
  }

  const through: Kernels["through"] = (tile, tileBytes, tiles, constants, list, end, outputs, kept, next) => {
    for (let k = 0; k < TILE * tiles; k++) {
      if (k % TILE === 0) sums(tile + (k / TILE) * tileBytes, list, end);
      const [bias, output] = [(constants >> 2) + biasIndex(k), (outputs >> 2) + k];
      const level = Math.floor((words[k % TILE]! + words[bias]!) * floats[bias + 4]!) + (words[output]! & kept);
      words[output] = Math.min(Math.max(level, 0), CEILING);
      if (level <= 0) continue;
      words[next >> 2] = k * TILE;
      words[(next >> 2) + 1] = words[output]!;
      next += 8;
    }
    return next;
  };

  return { sums, through };
}

/** A layer's constants are four biases, and then their four scales, over and over. */
function biasIndex(output: number): number {
  return 2 * output - (output & 3);
}

/** A stem, two layers for each residual block, and a head. Each works on the inputs or outputs that came last. */
class Layers {
  readonly all: Layer[];
  /** These hold the outputs of layers. */
  readonly trunk: Int32Array;
  readonly inner: Int32Array;
  private readonly head: Layer;
  private readonly words: Int32Array;
  private readonly kernels: Kernels;
  /** The present list lies between the first two of these addresses, and the next will begin at the third. */
  private listStart: number;
  private listEnd = 0;
  private nextList: number;
  /** The sums are those of the head's tile that begins with this output, unless it is -1. */
  private headTile = -1;

  constructor(packed: readonly PackedLayer[]) {
    const raw = packed.map(({ weights }) => bytesOf(weights));
    const widths = packed.map(({ bytes, biases }, k) => raw[k]!.length / bytes / biases.length);
    const channels = packed[0]!.biases.length;

    // Lay the memory out, with every part on a cache line.
    let size = 4 * TILE;
    const wholeTiles = (count: number) => TILE * Math.ceil(count / TILE);
    const reserve = (bytes: number) => (size += bytes) - bytes;
    const listBytes = 8 * wholeTiles(Math.max(...widths) + 1);
    this.listStart = reserve(listBytes);
    this.nextList = reserve(listBytes);
    const [trunk, inner] = [reserve(4 * channels), reserve(4 * channels)];
    this.all = packed.map(({ biases, shifts }, k) => {
      const [inputs, outputs] = [widths[k]!, wholeTiles(biases.length)];
      return { constants: reserve(8 * outputs), weights: reserve(2 * inputs * outputs), inputs, biases, shifts };
    });
    this.head = this.all[this.all.length - 1]!;

    const { buffer, kernels } = newMemory(size);
    this.kernels = kernels;
    this.words = new Int32Array(buffer);
    this.trunk = new Int32Array(buffer, trunk, channels);
    this.inner = new Int32Array(buffer, inner, channels);
    this.all.forEach((layer, k) => storeLayer(layer, new DataView(raw[k]!.buffer), packed[k]!.bytes, buffer));
  }

  /** Take these as the inputs of the next layer. None is negative. */
  take(inputs: Int32Array): void {
    const { words } = this;
    let end = this.listStart >> 2;
    for (let k = 0; k < inputs.length; k++) {
      const value = inputs[k]!;
      words[end] = k * TILE;
      words[end + 1] = value;
      end += (-value >> 31) & 2; // A branch here would often be mispredicted.
    }
    this.endList(4 * end);
  }

  /** Write a layer's outputs, clipped, into `trunk` or `inner`. With `adds`, they are added to what is there. */
  through({ weights, inputs, constants }: Layer, outputs: Int32Array, adds: boolean): void {
    const { listStart, listEnd, nextList } = this;
    const tiles = outputs.length / TILE;
    this.listStart = nextList;
    this.nextList = listStart;
    this.endList(
      this.kernels.through(weights, 2 * TILE * inputs, tiles, constants, listStart, listEnd, outputs.byteOffset, adds ? -1 : 0, nextList),
    );
  }

  /** One of the head's outputs, which are not clipped. */
  output(index: number): number {
    const { weights, inputs, biases, shifts } = this.head;
    const first = index - (index % TILE);
    if (first !== this.headTile) this.kernels.sums(weights + 2 * first * inputs, this.listStart, this.listEnd);
    this.headTile = first;
    return (this.words[index - first]! + biases[index]!) >> shifts[index]!;
  }

  private endList(end: number): void {
    this.words[end >> 2] = this.words[(end >> 2) + 1] = 0;
    this.listEnd = end;
    this.headTile = -1;
  }
}

/** Write a layer into the memory, from its `given` weights of so many `bytes` each. */
function storeLayer(layer: Layer, given: DataView, bytes: number, buffer: ArrayBuffer): void {
  const { inputs, biases, shifts } = layer;
  const weights = new Int16Array(buffer, layer.weights);
  const [words, floats] = [new Int32Array(buffer, layer.constants), new Float32Array(buffer, layer.constants)];
  for (let output = 0, at = 0; output < biases.length; output++) {
    words[biasIndex(output)] = biases[output]!;
    floats[biasIndex(output) + 4] = 1 / (1 << shifts[output]!);
    const first = (output - (output % TILE)) * inputs + (output % TILE);
    for (let input = 0; input < inputs; input++, at += bytes) {
      weights[first + input * TILE] = bytes === 1 ? given.getInt8(at) : given.getInt16(at, true);
    }
  }
}
