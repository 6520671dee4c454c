// A boardgame.io game (0.39 to 0.50) as Ladderproof's rules. Its host uses this adapter, and so can your client:
//
//   import * as internal from "boardgame.io/internal";
//   const bot = new (adapt(MyGame, internal))().join(client, "1");
//   const choose = (state, ply) => chooseAction("elite", "default", state, seed, ply);
//   client.subscribe(() => setTimeout(() => bot.move(choose)));
//
// An export holds all of its parts in one file, which imports nothing. From the outside in:
//   botsFor    a boardgame.io Bot for each tier
//   adapt      the game's class, and what random games show about the game
//   State      Ladderproof's interface to one game in progress
//   Position   whose move it is, and what each of the players who choose at once may know
//   Snapshot   one state of boardgame.io's, with its legal moves and each player's view
//   QuickPath  a move without most of the library's overhead, checked against the library
//   PlainFlow  the ends of turns, phases and games, where there are no stages
//   Library    the game as the installed boardgame.io runs it
export { botsFor } from "./bots.mjs";
export { adapt } from "./rules.mjs";
