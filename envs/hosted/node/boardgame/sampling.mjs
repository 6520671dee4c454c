// Random games, from which the adapter learns what a game does not say.
import { Position } from "./position.mjs";

/** Yield the positions of one random game after another, with their ends. They are the same on every run. */
export function* randomPositions(Snapshot) {
  const random = Snapshot.dice("sample");
  for (let seed = 0; ; seed++) {
    let position = Position.at(Snapshot.start(seed));
    while (position.mover !== null) {
      yield position;
      const options = [...position.options().values()];
      position = position.after(options[random.Die(options.length) - 1]);
    }
    yield position;
  }
}
