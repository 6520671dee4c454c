// Times the moves of "elite" in games of Kalah against "opponent". It is compiled with an export's tiers.cs.
using System;
using System.Diagnostics;
using Ladderproof;

static class Time
{
    static void Main(string[] words)
    {
        var rules = new Rules<KalahState, int>
        {
            ToMove = s => s.ToMove(),
            LegalActions = s => s.LegalActions(),
            Observation = (s, seat) => s.Observation(seat),
            Scores = s => s.Scores(),
            Play = (s, action) => s.Play(action),
            Winner = s => s.Winner(),
            SearchCopy = (s, seed) => s.SearchCopy(seed),
        };
        Tiers.ChooseAction("elite", 6, rules, new Kalah(6).NewState(0), 0, 0); // This unpacks the network.
        var clock = new Stopwatch();
        string moves = "";
        int timed = 0;
        for (int seed = 0; seed < int.Parse(words[0]); seed++)
        {
            KalahState state = new Kalah(6).NewState(seed);
            for (int ply = 0; state.ToMove() != null; ply++)
            {
                bool isElite = state.ToMove() != seed % 2;
                if (isElite) clock.Start();
                int move = Tiers.ChooseAction(isElite ? "elite" : "opponent", 6, rules, state, seed, ply);
                clock.Stop();
                if (isElite) timed++;
                state.Play(move);
                moves += move;
            }
        }
        double milliseconds = clock.Elapsed.TotalMilliseconds / timed;
        Console.WriteLine(FormattableString.Invariant($"{{\"milliseconds\": {milliseconds}, \"moves\": \"{moves}\"}}"));
    }
}
