// The twin of dial.mjs.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Ladderproof;

static class Dial
{
    public static string Run(Rules<KalahState, int> rules)
    {
        KalahState state = new Kalah(6).NewState(0);
        List<int> moves = new List<int>(), sliced = new List<int>(), actions = new List<int>();
        var analyses = new List<Analysis<int>>();
        int mostSlices = 0;
        for (int ply = 0; state.ToMove() != null; ply++)
        {
            bool isElite = state.ToMove() == 1;
            Func<Thinking<int>> start = () =>
                isElite ? Tiers.StartAction("elite", 6, rules, state, 7, ply) : Tiers.StartAction(1.4, 6, rules, state, 7, ply);
            int action = isElite ? Tiers.ChooseAction("elite", 6, rules, state, 7, ply) : Tiers.ChooseAction(1.4, 6, rules, state, 7, ply);
            Thinking<int> thinking = start();
            int slices = 1;
            while (!thinking.Advance(0)) slices++;
            if (start().InBackground().Result != action) throw new Exception("another move was made in the background");
            mostSlices = Math.Max(mostSlices, slices);
            moves.Add(action);
            sliced.Add(thinking.Result);
            if (!isElite)
            {
                analyses.Add(Tiers.Analyse(6, rules, state, ply));
                actions.Add(action);
            }
            state.Play(action);
        }
        CheckCancelling(rules);
        var games = new[] { new PlayedGame(1.5, 1), new PlayedGame(2, 0), new PlayedGame(1.7, 0.5) };
        var review = Tiers.Review(analyses, actions).Select(point => Listed(new[] { point.Turn, point.Action, point.Better }));
        return "{\"moves\": " + Listed(moves) + ", \"sliced\": " + Listed(sliced) + ", \"mostSlices\": " + mostSlices
            + ", \"chances\": " + Listed(analyses.Select(each => Math.Round(1000 * each.Chance)))
            + ", \"resigns\": " + Listed(analyses.Select(each => each.Resigns ? "true" : "false"))
            + ", \"review\": " + Listed(review)
            + FormattableString.Invariant($", \"nextLevel\": {Tiers.NextLevel(games, 0.6, 6)}") + "}";
    }

    /// <summary>The rules themselves cancel the work, in the middle of its search.</summary>
    static void CheckCancelling(Rules<KalahState, int> rules)
    {
        var source = new CancellationTokenSource();
        int copies = 0;
        rules.SearchCopy = (state, seed) =>
        {
            if (++copies == 3) source.Cancel();
            return state.SearchCopy(seed);
        };
        var task = Tiers.StartAction("elite", 6, rules, new Kalah(6).NewState(0), 7, 0).InBackground(source.Token);
        task.ContinueWith(_ => { }).Wait();
        if (!task.IsCanceled || copies != 3) throw new Exception("the search went on after it was cancelled");
    }

    static string Listed<T>(IEnumerable<T> items) => "[" + string.Join(", ", items) + "]";
}
