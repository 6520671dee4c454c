// The board's geometry, and what a cell scores.

/** Row, column and the two diagonals, each as a step in rows and in columns. */
export const AXES = [[0, 1], [1, 0], [1, 1], [1, -1]];

/** For each square, its neighbours by axis. */
export function neighboursOn(size: number): number[][][] {
  const isInside = (place: number) => place >= 0 && place < size;
  return Array.from({ length: size * size }, (_, square) =>
    AXES.map(([down, across]) =>
      [1, -1]
        .map((way) => [Math.floor(square / size) + way * down, (square % size) + way * across])
        .filter((place) => place.every(isInside))
        .map(([row, column]) => row * size + column),
    ),
  );
}

/** For each square, a bit for each axis on which `seat` has a cell beside it. */
export function linksOf(cells: number[], around: number[][][], seat: number): number[] {
  const links = new Array(cells.length).fill(0);
  for (let square = 0; square < cells.length; square++) {
    if (cells[square] !== seat) continue;
    for (let axis = 0; axis < AXES.length; axis++) for (const other of around[square][axis]) links[other] |= 1 << axis;
  }
  return links;
}

/** 2 points for each axis on which a cell has company, and 1 for a cell that has none. */
export function worth(links: number): number {
  return 2 * ((links & 1) + ((links >> 1) & 1) + ((links >> 2) & 1) + ((links >> 3) & 1)) || 1;
}
