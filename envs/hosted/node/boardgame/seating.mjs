// How many play, and who wins together.
import { isPlainObject } from "./data.mjs";
import { GameError } from "./errors.mjs";

const [USUAL_SEATS, MOST_SEATS] = [2, 8];

/** Return the `players`' ids on a board, any `teams` of seats, the `sideCount`, and whether it `isDuel`. */
export function seatingOf(game, board, setupData) {
  const asSeat = (id) => (typeof id === "string" && /^\d$/.test(id) ? Number(id) : id);
  const given = forBoard(game, "teams", board);
  const areLists = Array.isArray(given) && given.every(Array.isArray);
  const teams = areLists ? given.map((team) => team.map(asSeat)) : given;
  const hasTeams = areLists && teams.length > 0;
  const declared = forBoard(game, "seats", board);
  if (declared === undefined && game.ladderproof?.seats != null) {
    const fix =
      board === undefined ? "list the game's boards in ladderproof.boards, and make its rules with one" : "give it one";
    throw new GameError(`ladderproof.seats has no number for the board ${board ?? '"default"'}: ${fix}`, "seats");
  }
  const seats = checkedSeats(game, setupData, declared ?? (hasTeams ? teams.flat().length : undefined));
  const sideCount = hasTeams ? teams.length : seats;
  const players = Array.from({ length: seats }, (_, seat) => String(seat));
  return { players, teams, sideCount, isDuel: seats === 2 && sideCount === 2 };
}

/** Return a key of the game's `ladderproof`, which may be a function of the board, or an object by board. */
function forBoard(game, key, board) {
  const given = game.ladderproof?.[key];
  return (
    (typeof given === "function" ? given(board) : isPlainObject(given) ? given[board ?? "default"] : given) ?? undefined
  );
}

/** Return how many play: the `declared` number, or else two if two can, or else the fewest who can. */
function checkedSeats(game, setupData, declared) {
  const { minPlayers = 1, maxPlayers = MOST_SEATS } = game;
  const counts = Array.from({ length: MOST_SEATS }, (_, k) => k + 1);
  const allowed = counts.filter((count) => !(count < minPlayers || count > (maxPlayers ?? MOST_SEATS)));
  const limits = `its minPlayers is ${game.minPlayers} and its maxPlayers is ${game.maxPlayers}`;
  if (!allowed.length) throw new GameError(`${limits}, and Ladderproof plays games for 1 to ${MOST_SEATS}`);
  if (declared !== undefined && !allowed.includes(declared)) {
    const problem = `ladderproof.seats or ladderproof.teams makes ${JSON.stringify(declared)} players`;
    throw new GameError(`${problem}: give a number from ${allowed[0]} to ${allowed.at(-1)}`, "seats");
  }
  // A check that objects to every number of players is about something else in the setup data.
  const objection = (count) => game.validateSetupData?.(setupData, count);
  const preferred = declared ?? (allowed.includes(USUAL_SEATS) ? USUAL_SEATS : allowed[0]);
  if (!objection(preferred) || counts.every(objection)) return preferred;
  const accepted = allowed.filter((count) => !objection(count));
  if (declared === undefined && accepted.length) return accepted.find((count) => count > USUAL_SEATS) ?? accepted[0];
  const problem = `its validateSetupData refuses ${preferred} players (${objection(preferred)})`;
  throw new GameError(`${problem}: give a number that it accepts as ladderproof.seats`, "validateSetupData");
}
