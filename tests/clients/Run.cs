// run.exe check FOLDER GAME: the self-check of FOLDER's export, with GAME's rules or "none".
// run.exe dial FOLDER none: a game of Kalah with the dial, slices and analysis, as Dial.cs describes.
// run.exe tell FOLDER listen|default: its move in each of FOLDER/cases.json, and what it tells.
// run.exe play FOLDER CHANCE: each tier's moves in a game of Feast on "sealed", where a seat's seed is its number.
// run.exe ask FOLDER SEAT|none: the first move of "table" in such a game.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Ladderproof;

static class Run
{
    static readonly Rules<KalahState, int> KalahRules = new Rules<KalahState, int>
    {
        ToMove = s => s.ToMove(),
        LegalActions = s => s.LegalActions(),
        Observation = (s, seat) => s.Observation(seat),
        ActionFeatures = s => s.LegalActions().Select(pit => KalahFeatures(s, pit)),
        Scores = s => s.Scores(),
        Play = (s, action) => s.Play(action),
        Winner = s => s.Winner(),
        SearchCopy = (s, seed) => s.SearchCopy(seed),
    };

    static readonly Rules<Deal, object> HandsRules = new Rules<Deal, object>
    {
        ToMove = s => s.ToMove(),
        LegalActions = s => s.LegalActions(),
        Observation = (s, seat) => s.Observation(seat),
        ActionFeatures = s => s.ActionFeatures(),
        ActionName = (s, action) => s.ActionName(action),
        ActionMark = (s, action) => s.ActionMark(action),
        Scores = s => s.Scores(),
        Play = (s, action) => s.Play(action),
        Winner = s => s.Winner(),
        SearchCopy = (s, seed) => s.SearchCopy(seed),
    };

    static readonly Rules<Walk, int> MazeRules = new Rules<Walk, int>
    {
        ToMove = s => s.ToMove(),
        LegalActions = s => s.LegalActions(),
        ActionFeatures = s => s.LegalActions().Select(door => new[] { door }),
        Play = (s, action) => s.Play(action),
        Winner = s => s.Winner(),
        SearchCopy = (s, seed) => s.SearchCopy(seed),
    };

    static readonly Rules<Spread, int> FeastRules = new Rules<Spread, int>
    {
        SeatsToMove = s => s.ToMove(),
        LegalActionsForSeat = (s, seat) => s.LegalActions(seat),
        Observation = (s, seat) => s.Observation(seat),
        ActionFeaturesForSeat = (s, seat) => s.ActionFeatures(seat),
        ActionNameForSeat = (s, card, seat) => s.ActionName(card, seat),
        ActionMarkForSeat = (s, card, seat) => s.ActionMark(card, seat),
        Scores = s => s.Scores(),
        Play = (s, card) => s.Play(card),
        PlayTogether = (s, cards) => s.Play(cards),
        Winners = s => s.Winner(),
        SearchCopyForSeat = (s, seed, seat) => s.SearchCopy(seed, seat),
    };

    // The twin of FeaturedKalah's features, in examples/kalah.
    static double[] KalahFeatures(KalahState state, int pit)
    {
        int seat = state.ToMove().Value;
        KalahState after = state.SearchCopy(0);
        after.Play(pit);
        int[] before = state.Observation(seat), now = after.Observation(seat);
        int pits = now.Length / 2 - 1, banked = now[pits] - before[pits];
        int[] mine = now.Take(pits).ToArray(), theirs = now.Skip(pits + 1).Take(pits).ToArray();
        double[] own =
        {
            banked / 4.0, after.ToMove() == seat ? 1 : 0, banked > 1 ? 1 : 0,
            (now.Skip(pits + 1).Sum() - before.Skip(pits + 1).Sum()) / 4.0, (double)pit / pits,
            mine.Sum() / 16.0, (double)mine.Count(seeds => seeds == 0) / pits,
        };
        return own.Concat(Threats(theirs, mine)).Concat(Threats(mine, theirs)).ToArray();
    }

    static double[] Threats(int[] own, int[] facing)
    {
        int pits = own.Length;
        int[] ends = Enumerable.Range(0, pits).Where(pit => own[pit] > 0).Select(pit => pit + own[pit]).ToArray();
        var captures = ends.Where(end => end < pits && own[end] == 0).Select(end => facing[pits - 1 - end]);
        return new[] { ends.Count(end => end == pits), captures.DefaultIfEmpty().Max() / 4.0 };
    }

    static int Main(string[] words)
    {
        try
        {
            if (words[0] == "tell") Console.WriteLine(Tiers.PlayCases(words[1], words[2] == "listen"));
            else if (words[0] == "play") Console.WriteLine(Play(long.Parse(words[2])));
            else if (words[0] == "ask") Console.WriteLine(Ask(words[2] == "none" ? (int?)null : int.Parse(words[2])));
            else Console.WriteLine(words[0] == "check" ? Check(words[1], words[2]) : Dial.Run(KalahRules));
            return 0;
        }
        catch (Exception error) when (error is InvalidDataException || error is ArgumentException)
        {
            Console.Error.WriteLine(error.Message);
            return 1;
        }
    }

    static string Check(string folder, string game)
    {
        CheckCounts counts = Counts(File.ReadAllText(Path.Combine(folder, "tiers.vectors.json")), game);
        string note = counts.Note == null ? "" : ", \"note\": \"" + counts.Note + "\"";
        return "{\"checked\": " + counts.Checked + ", \"skipped\": " + counts.Skipped + note + "}";
    }

    static CheckCounts Counts(string json, string game)
    {
        if (game == "kalah")
            return Tiers.CheckVectors(json, KalahRules, (board, seed) => new Kalah((int)board).NewState(seed));
        if (game == "hands")
            return Tiers.CheckVectors(json, HandsRules, (name, seed) => new Hands((string)name).NewState(seed));
        if (game == "maze") return Tiers.CheckVectors(json, MazeRules, (board, seed) => Walk.Start(seed));
        if (game == "feast") return Tiers.CheckVectors(json, FeastRules, (board, seed) => Spread.Start((string)board, seed));
        return Tiers.CheckVectors(json);
    }

    static string Play(long chance) =>
        "{\"games\": [" + string.Join(", ", Tiers.Names.Select(tier => "[" + string.Join(", ", Moves(tier, chance)) + "]")) + "]}";

    static List<int> Moves(string tier, long chance)
    {
        var moves = new List<int>();
        Spread state = Spread.Start("sealed", chance);
        while (state.ToMove() is object movers)
        {
            int[] seats = (movers as int[] ?? new[] { (int)movers }).OrderBy(seat => seat).ToArray();
            var cards = seats.ToDictionary(
                seat => seat, seat => Tiers.ChooseAction(tier, "sealed", FeastRules, state, seat, moves.Count, seat));
            state.Play(cards);
            moves.AddRange(seats.Select(seat => cards[seat]));
        }
        return moves;
    }

    static string Ask(int? seat) =>
        "{\"move\": " + Tiers.ChooseAction("table", "sealed", FeastRules, Spread.Start("sealed", 0), 0, 0, seat) + "}";
}
