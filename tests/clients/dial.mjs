// A game of Kalah between level 1.4 and "elite", with each move made in one call, in slices and in the background.
// The first seat's turns are analysed and reviewed. Dial.cs and dial.gd give the same answer.
import assert from "node:assert/strict";

export async function dialGame(tiers, game) {
  const [state, turns] = [game.newState(0), []];
  const found = { moves: [], sliced: [], chances: [], resigns: [], mostSlices: 0 };
  for (let ply = 0; state.toMove() !== null; ply++) {
    const request = [state.toMove() ? "elite" : 1.4, 6, state, 7, ply];
    const [action, thinking] = [tiers.chooseAction(...request), tiers.startAction(...request)];
    let slices = 1;
    while (!thinking.advance(0)) slices++;
    assert.equal(await tiers.startAction(...request).inSlices(), action);
    found.mostSlices = Math.max(found.mostSlices, slices);
    found.moves.push(action);
    found.sliced.push(thinking.result);
    if (!state.toMove()) {
      const analysis = tiers.analyse(6, state, ply);
      assert.deepEqual(await tiers.startAnalysis(6, state, ply).inSlices(), analysis);
      turns.push({ analysis, action });
      found.chances.push(Math.round(1000 * analysis.chance));
      found.resigns.push(analysis.resigns);
    }
    state.play(action);
  }
  const cancelled = tiers.startAction("elite", 6, game.newState(0), 7, 0);
  cancelled.advance(0);
  const promise = cancelled.inSlices();
  cancelled.cancel();
  assert.deepEqual([await promise, cancelled.advance(1000), cancelled.result], [undefined, true, undefined]);
  assert.throws(() => tiers.chooseAction(2.01, 6, game.newState(0), 7, 0), /a level is a number from 1 to 2, not 2.01/);
  assert.throws(() => tiers.nextLevel([], 60), /such as 0.6, not 60/);
  const games = [{ level: 1.5, result: "win" }, { level: 2, result: "loss" }, { level: 1.7, result: "draw" }];
  const review = tiers.review(turns).map(({ turn, action, better }) => [turn, action, better]);
  return { ...found, review, nextLevel: tiers.nextLevel(games, 0.6, 6) };
}
