
// ---- A convolutional network, for a game in which a move is an empty square of the grid. ----

/** `scales` turn a move's features into the whole counts that the planes hold. */
function gridLogits<A extends Action>(
  layers: Layers,
  scales: readonly number[],
  state: InTurn<A>,
): number[] {
  const grid = needed(state.rules.grid, "grid").call(state.rules);
  const [rows, columns, seat] = [grid.length, grid[0]!.length, state.mover];
  const [legal, features] = [legalOf(state).map(actionNumber), featuresOf(state)];
  const left = legal.length;
  const planes = grid.flat().map((owner, square) => {
    const own = features[legal.indexOf(square)];
    const counts = scales.map((scale, k) =>
      own ? Math.floor((roundHalfToEven(own[k]! * FEATURE_SCALE) * scale) / FEATURE_SCALE) : 0,
    );
    const marks = [seat, 1 - seat!, -1].map((who) => (owner === who ? 8 : 0));
    return [...marks, ...counts, (left % 2) * 8, Math.min(left, 16), Math.min(left >> 2, 255)];
  });

  /** A square's inputs are its 3×3 neighbours, plane by plane, with zeros off the board. */
  const convolve = (layer: Layer, inputs: readonly ArrayLike<number>[], skip?: readonly Int32Array[]) =>
    inputs.map((own, square) => {
      const window = new Int32Array(9 * own.length);
      for (let tap = 0; tap < 9; tap++) {
        const row = Math.floor(square / columns) + Math.floor(tap / 3) - 1;
        const column = (square % columns) + (tap % 3) - 1;
        if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
        const neighbour = inputs[row * columns + column]!;
        for (let plane = 0; plane < neighbour.length; plane++) window[9 * plane + tap] = neighbour[plane]!;
      }
      if (skip) layers.trunk.set(skip[square]!);
      layers.take(window);
      layers.through(layer, layers.trunk, skip !== undefined);
      return layers.trunk.slice();
    });

  let trunk = convolve(layers.all[0]!, planes);
  for (let k = 1; k < layers.all.length - 1; k += 2) {
    trunk = convolve(layers.all[k + 1]!, convolve(layers.all[k]!, trunk), trunk);
  }
  return legal.map((square) => {
    layers.take(trunk[square]!);
    return layers.output(0);
  });
}
