// A client that makes the calls that the release offered, and prints their answers as JSON.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Ladderproof;

static class Client
{
    static readonly Rules<Row, int> rules = new Rules<Row, int>
    {
        ToMove = s => s.ToMove(), LegalActions = s => s.LegalActions(),
        Observation = (s, seat) => s.Observation(seat), Scores = s => s.Scores(),
        Play = (s, move) => s.Play(move), Winner = s => s.Winner(),
        SearchCopy = (s, seed) => s.SearchCopy(seed), ActionFeatures = s => s.ActionFeatures(),
        ActionName = (s, move) => s.ActionName(move), Grid = null,
    };

    static Row Start() => new Crates(20, 2).NewState(0);

    static string List<T>(IEnumerable<T> items) => "[" + string.Join(", ", items) + "]";

    static string Texts<T>(IEnumerable<T> items) => List(items.Select(item => "\"" + item + "\""));

    static string Game(string tier)
    {
        var moves = new List<int>();
        for (Row state = Start(); state.ToMove() != null; state.Play(moves.Last()))
            moves.Add(Tiers.ChooseAction(tier, 20, rules, state, 7, moves.Count));
        return List(moves);
    }

    static void Main()
    {
        double[][] rows = Start().ActionFeatures();
        string vectors = File.ReadAllText("tiers.vectors.json");
        CheckCounts withRules = Tiers.CheckVectors(vectors, rules, (board, seed) => new Crates((int)board, 2).NewState(seed));
        int[] indices = { Tiers.ChooseIndex("table", 20, rows, 7, 0), Tiers.ChooseIndex("seated", 20, rows, 7, 1, seat: 1) };
        int[] checks = { Math.Sign(withRules.Checked), withRules.Skipped, Math.Sign(Tiers.CheckVectors(vectors).Checked) };
        Console.WriteLine(
            "{\"games\": " + List(Tiers.Names.Select(Game))
            + ", \"features\": " + Texts(Tiers.Features)
            + ", \"indices\": " + List(indices)
            + ", \"logits\": " + List(Tiers.NetworkScores("network", 20, rules, Start(), 7, 0))
            + ", \"numbers\": " + Texts(new[] { Tiers.Draw(7, 3), Tiers.ActionNumber(5), Tiers.ActionNumber("lay ace") })
            + ", \"checks\": " + List(checks) + "}");
    }
}
