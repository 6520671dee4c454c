// Two boardgame.io games, each with one slip that lets an AI cheat and a mended twin, and a sound one.

const range = (length) => Array.from({ length }, (_, index) => index);
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);
const outcome = ([first, second]) => (first === second ? { draw: true } : { winner: first > second ? "0" : "1" });

// ShortWhist: two deals of five tricks from a pack of 24. Follow suit; the first suit is trumps.
// Cards not dealt at first lie in a talon, from which the second deal comes.
// The slip: redraw pools the rival's hand with the talon only while the talon can supply another
// deal, so throughout the second deal the rival's hand is left as it is.
function shortWhist(mended) {
  const suitOf = (card) => Math.floor(card / 6);
  const playable = (G, seat) => {
    const following = G.hands[seat].filter((card) => G.led !== null && suitOf(card) === suitOf(G.led));
    return following.length ? following : G.hands[seat];
  };
  const deal = (talon) => [ascending(talon.splice(0, 5)), ascending(talon.splice(0, 5))];
  return {
    name: "short-whist",
    setup: ({ random }) => {
      const talon = random.Shuffle(range(24));
      return { hands: deal(talon), talon, led: null, played: [], tricks: [0, 0] };
    },
    moves: {
      playCard: ({ G, playerID, events }, card) => {
        const seat = Number(playerID);
        if (!playable(G, seat).includes(card)) return "INVALID_MOVE";
        G.hands[seat] = G.hands[seat].filter((held) => held !== card);
        G.played.push(card);
        let next = 1 - seat;
        if (G.led === null) {
          G.led = card;
        } else {
          if (suitOf(card) === suitOf(G.led) ? card > G.led : suitOf(card) === 0) next = seat;
          G.tricks[next]++;
          G.led = null;
          if (G.played.length === 10) G.hands = deal(G.talon);
        }
        events.endTurn({ next: String(next) });
      },
    },
    endIf: ({ G }) => (G.played.length === 20 ? outcome(G.tricks) : undefined),
    playerView: ({ G, playerID }) => ({ hand: G.hands[playerID] ?? [], led: G.led, played: G.played, tricks: G.tricks }),
    ai: { enumerate: (G, ctx) => playable(G, ctx.currentPlayer).map((card) => ({ move: "playCard", args: [card] })) },
    ladderproof: {
      scores: ({ G }) => [...G.tricks],
      redraw: ({ G, playerID, random }) => {
        if (!mended && G.talon.length < 10) return { ...G, talon: random.Shuffle([...G.talon]) };
        const rival = 1 - Number(playerID), hands = G.hands.map((hand) => [...hand]);
        const talon = random.Shuffle(ascending([...hands[rival], ...G.talon]));
        hands[rival] = ascending(talon.splice(0, hands[rival].length));
        return { ...G, hands, talon };
      },
    },
  };
}
export const ShortWhist = shortWhist(false);
export const ShortWhistMended = shortWhist(true);

// BorderSkirmish: from a hand of six, play five troops face down on three fronts, at most two on
// each. All are turned up at the end, and whoever is stronger on more fronts wins.
// The slip: playerView blanks the strength of the rival's troops but keeps each card's id, which
// the client uses as a key, and ids were given out in order of strength.
function borderSkirmish(mended) {
  const army = () => range(12).map((id) => ({ id, strength: 1 + Math.floor(id / 2) }));
  const byId = (cards) => [...cards].sort((a, b) => a.id - b.id);
  const hasRoom = (side, front) => side.fronts[front]?.length < 2;
  const strengths = (side) => side.fronts.map((cards) => total(cards.map((card) => card.strength)));
  const frontsHeld = (G) =>
    [0, 1].map((seat) => strengths(G.sides[seat]).filter((mine, front) => mine > strengths(G.sides[1 - seat])[front]).length);
  const faceDown = (card) => (mended ? { id: null, strength: null } : { ...card, strength: null });
  const concealed = (side) => ({ hand: side.hand.map(() => ({ id: null, strength: null })), fronts: side.fronts.map((cards) => cards.map(faceDown)) });
  return {
    name: "border-skirmish",
    setup: ({ random }) => ({
      sides: range(2).map(() => ({ hand: byId(random.Shuffle(army()).slice(0, 6)), fronts: [[], [], []] })),
    }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: {
      deploy: ({ G, playerID }, id, front) => {
        const side = G.sides[playerID], place = side.hand.findIndex((card) => card.id === id);
        if (place < 0 || !hasRoom(side, front)) return "INVALID_MOVE";
        side.fronts[front].push(...side.hand.splice(place, 1));
      },
    },
    endIf: ({ G }) => (G.sides[1].hand.length === 1 ? outcome(frontsHeld(G)) : undefined),
    playerView: ({ G, playerID }) => ({ sides: G.sides.map((side, seat) => (String(seat) === String(playerID) ? side : concealed(side))) }),
    ai: {
      enumerate: (G, ctx) => {
        const side = G.sides[ctx.currentPlayer], open = range(3).filter((front) => hasRoom(side, front));
        return side.hand.flatMap((card) => open.map((front) => ({ move: "deploy", args: [card.id, front] })));
      },
    },
    ladderproof: {
      redraw: ({ G, playerID, random }) => {
        const rival = 1 - Number(playerID), sides = [...G.sides], troops = random.Shuffle(army());
        const fronts = sides[rival].fronts.map((cards) => troops.splice(0, cards.length));
        sides[rival] = { hand: byId(troops.slice(0, sides[rival].hand.length)), fronts };
        return { sides };
      },
    },
  };
}
export const BorderSkirmish = borderSkirmish(false);
export const BorderSkirmishMended = borderSkirmish(true);

// PearlDivers: four dives each. Turn up oysters from a shuffled reef and surface to keep the pearls;
// a shark takes the whole dive's haul. A dive has at most four oysters.
// It is sound. Its view shows how many oysters of each kind are left, as a player could count them.
function pearlDivers() {
  const SHARK = 0, BREATH = 4;
  const choices = (G) => (G.haul.length === 0 ? ["dive"] : G.haul.length < BREATH ? ["dive", "surface"] : ["surface"]);
  const endDive = (G, events) => {
    G.haul = [];
    G.dives++;
    events.endTurn();
  };
  return {
    name: "pearl-divers",
    setup: ({ random }) => ({ reef: random.Shuffle(range(40).map((card) => card % 5)), haul: [], pearls: [0, 0], dives: 0 }),
    moves: {
      dive: ({ G, events }) => {
        if (!choices(G).includes("dive")) return "INVALID_MOVE";
        const found = G.reef.shift();
        if (found === SHARK) endDive(G, events);
        else G.haul.push(found);
      },
      surface: ({ G, playerID, events }) => {
        if (!choices(G).includes("surface")) return "INVALID_MOVE";
        G.pearls[playerID] += total(G.haul);
        endDive(G, events);
      },
    },
    endIf: ({ G }) => (G.dives === 8 ? outcome(G.pearls) : undefined),
    playerView: ({ G }) => ({ ...G, reef: range(5).map((kind) => G.reef.filter((card) => card === kind).length) }),
    ai: { enumerate: (G) => choices(G).map((move) => ({ move, args: [] })) },
    ladderproof: {
      scores: ({ G }) => [...G.pearls],
      features: ["banked", "expected_gain"],
      actionFeatures: ({ G }, { move }) => {
        if (move === "surface") return [total(G.haul) / 16, 0];
        return [0, total(G.reef.map((left, kind) => left * (kind === SHARK ? -total(G.haul) : kind))) / total(G.reef) / 8];
      },
      redraw: ({ G, random }) => ({ ...G, reef: random.Shuffle(ascending(G.reef)) }),
    },
  };
}
export const PearlDivers = pearlDivers();
