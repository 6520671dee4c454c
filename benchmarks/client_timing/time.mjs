// Times the moves of "elite" in games of Kalah against "opponent". It is bundled with an export's tiers.ts.
import { Kalah } from "./kalah.mjs";
import { chooseAction } from "./tiers";

globalThis.timeGames = (games) => {
  const moves = [];
  let [milliseconds, timed] = [0, 0];
  chooseAction("elite", 6, new Kalah(6).newState(0), 0, 0); // This unpacks the network.
  for (let seed = 0; seed < games; seed++) {
    const state = new Kalah(6).newState(seed);
    for (let ply = 0; state.toMove() !== null; ply++) {
      const [isElite, began] = [state.toMove() !== seed % 2, performance.now()];
      moves.push(chooseAction(isElite ? "elite" : "opponent", 6, state, seed, ply));
      if (isElite) [milliseconds, timed] = [milliseconds + performance.now() - began, timed + 1];
      state.play(moves.at(-1));
    }
  }
  return JSON.stringify({ milliseconds: milliseconds / timed, moves: moves.join("") });
};
