// Who won, from the many ways in which games say so.
import { isPlainObject } from "./data.mjs";
import { GameError, oneOf } from "./errors.mjs";

/** A game with one side may end with one of these keys set to true or false. */
const [SUCCESS_KEYS, FAILURE_KEYS] = [
  ["win", "won", "winner", "victory", "success"],
  ["lose", "lost", "loss", "defeat", "failure", "draw"],
];

const DRAW_WORDS = /^(draw|tie|tied|stalemate|nobody|none)$/i;
const [ID_KEYS, POINTS_KEYS] = [
  ["playerID", "playerId", "id", "player"],
  ["score", "points"],
];
const RANKING_KEYS = ["scoreboard", "leaderboard", "ranking", "standings"];

/** Return the ids that `value` names, as an id, an object with one, or a list of those. Return null if it does not. */
function idsIn(value, players) {
  const idOf = (each) => String(isPlainObject(each) ? each[ID_KEYS.find((key) => key in each)] : each);
  const ids = [value].flat().map(idOf);
  return ids.every((id) => players.includes(id)) ? ids : null;
}

/** Return the players who lead a list of everyone's points, or null unless it begins with the most. */
function leadersOf(ranking, players) {
  if (!Array.isArray(ranking) || idsIn(ranking, players)?.length !== players.length) return null;
  const points = ranking.map((entry) => entry[POINTS_KEYS.find((key) => key in Object(entry))]);
  const isBestFirst = points.every((each, place) => typeof each === "number" && !(each > points[place - 1]));
  return isBestFirst ? idsIn(ranking.slice(0, points.lastIndexOf(points[0]) + 1), players) : null;
}

/** Return the winners that an ending names, which are none in a draw, or null if it could mean two things. */
export function winnersNamedIn(gameover, { players, teams, sideCount }) {
  const ending = isPlainObject(gameover) ? gameover : { winner: gameover };
  const { winner = ending.winners, loser = ending.losers } = ending;
  const isDraw = [ending.draw, ending.tie, ending.isDraw].includes(true) || DRAW_WORDS.test(winner);
  const [winners, losers] = [idsIn(winner, players), idsIn(loser, players)];
  if (winners) {
    // A draw may name those who tied. One that names a single `winner` contradicts itself.
    if (isDraw && winners.length === 1) return ending.winner === undefined ? [] : null;
    // A bare number could be that of a team, to which the player with that number does not belong.
    const mayBeTeam = typeof winner === "number" && teams?.[winner]?.includes(winner) === false;
    return mayBeTeam || losers?.some((id) => winners.includes(id)) ? null : winners;
  }
  if (sideCount === 1 && succeeded(gameover) !== null) return succeeded(gameover) ? players : [];
  if (isDraw) return [];
  if (winner != null) return null;
  // With more than two players, the others need not all have won.
  if (loser != null)
    return sideCount === 2 && players.length === 2 && losers ? players.filter((id) => !losers.includes(id)) : null;
  if (ending.winner === null && ending.draw === undefined) return [];
  return sideCount > 1 ? leadersOf(ending[RANKING_KEYS.find((key) => key in ending)], players) : null;
}

/** Return the winning players' ids from `ctx.gameover`, which are none in a draw. An unclear ending is refused. */
export function winnersIn(gameover, seating) {
  const { players, sideCount } = seating;
  const winners = winnersNamedIn(gameover, seating);
  if (winners) return winners;
  const ending =
    gameover === true
      ? "no result, as events.endGame() or an endIf that returns true leaves it"
      : JSON.stringify(gameover).slice(0, 300);
  const [endings, nobody] =
    sideCount === 1
      ? ["{ won: true } or { won: false }", "a failure"]
      : ["{ winner: playerID } or { draw: true }", "a draw"];
  const otherFix = `add  ladderproof: { winner: ({ G, ctx }) => playerID }, with null for ${nobody}`;
  const team = `. If the players co-operate, add  ladderproof: { teams: [[${players.join(", ")}]] }`;
  const hint = sideCount > 1 && succeeded(gameover) !== null ? team : "";
  throw new GameError(
    `the game ended with ${ending}, so we can't tell who won: end it with ${endings}, or ${otherFix}${hint}`,
    "endIf",
  );
}

/** Return whether an ending such as `{ won: true }` is a success, or null if it says neither, or both. */
function succeeded(gameover) {
  const isSet = (value) => (key) => gameover?.[key] === value;
  const isWon = SUCCESS_KEYS.some(isSet(true));
  const isLost = FAILURE_KEYS.some(isSet(true)) || SUCCESS_KEYS.some(isSet(false));
  if (isWon || isLost) return isWon === isLost ? null : isWon;
  // `{ lost: false }` is a success, and `{ draw: false }` says nothing.
  return FAILURE_KEYS.some((key) => key !== "draw" && isSet(false)(key)) ? true : null;
}

/** Return the winning players' ids from what `ladderproof.winner` gave: an id, a list of ids, or null. */
export function declaredWinners(given, { players, sideCount }) {
  const winners = given === null ? [] : [given].flat().map(String);
  if (!winners.every((id) => players.includes(id))) {
    const fix = `return ${oneOf(players)}, a list of ids, or null for ${sideCount === 1 ? "a failure" : "a draw"}`;
    throw new GameError(`ladderproof.winner gave ${JSON.stringify(given)}: ${fix}`, "winner");
  }
  return winners;
}

/** Return the winning seat, or several in rising order. It is null if nobody won, or every rival did. */
export function asWinner(winners, { players, sideCount }) {
  const seats = players.filter((id) => winners.includes(id)).map(Number);
  if (!seats.length || (sideCount > 1 && seats.length === players.length)) return null;
  return seats.length === 1 ? seats[0] : seats;
}
