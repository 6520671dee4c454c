// The games of tables.mjs. The command's one argument names the game to serve.
using System;
using System.Collections.Generic;
using System.Linq;

public class Raid
{
    public static int Seats = 3;
    public static string[] Features = { "good" };
    public RaidState NewState(long seed) => new RaidState();
    static void Main(string[] words) => LadderproofHost.Serve(Type.GetType(words[0]));
}

public class RaidState
{
    int round, stake;
    int[] points = { 0, 0, 0 };
    public object ToMove() => round == 3 ? null : stake == 0 ? round : (object)new[] { 2, 1, 0 }.Where(seat => seat != round);
    public int[] LegalActions(int seat) => new[] { 0, 1, 2, 3 };
    public int[] LegalActions() => new[] { 1, 2 };
    public double[][] ActionFeatures(int? seat = null) => seat == null
        ? LegalActions().Select(a => new double[] { -a }).ToArray()
        : LegalActions(seat.Value).Select(a => new[] { a / 3.0 }).ToArray();
    public void Play(IReadOnlyDictionary<int, int> guesses)
    {
        points[guesses.Values.Distinct().Count() == 1 ? round : guesses.OrderBy(each => each.Value).Last().Key] += stake;
        round++;
        stake = 0;
    }
    public void Play(int chosen) => stake = chosen;
    public int[] Scores() => points;
    public int[] Winner() => Enumerable.Range(0, 3).Where(seat => points[seat] == points.Max()).ToArray();
    public object Observation(int seat) => new { points, round, stake };
    public RaidState SearchCopy(long seed) => new RaidState { round = round, stake = stake, points = points.ToArray() };
}

public class Names
{
    public static string[] Boards = { "alone", "five", "teams", "coop" };
    public static string[] Features = { "named" };
    public int Seats { get; }
    public int[][] Teams { get; }
    public Names(string board)
    {
        Seats = new[] { 1, 5, 4, 2 }[Array.IndexOf(Boards, board)];
        if (board == "teams") Teams = new[] { new[] { 0, 2 }, new[] { 1, 3 } };
        if (board == "coop") Teams = new[] { new[] { 0, 1 } };
    }
    public NamesState NewState(long seed) => new NamesState { seats = Enumerable.Range(0, Seats).ToArray() };
}

public class NamesState
{
    public int[] seats;
    Dictionary<int, int> named;
    int? copiedFor;
    public int[] ToMove() => named == null ? seats : null;
    public int[] LegalActions(int seat) => new[] { seat, seat + 1 };
    public int[][] ActionFeatures(int seat) => LegalActions(seat).Select(a => new[] { a }).ToArray();
    public string ActionName(int action, int seat) => $"{seat} names {action}";
    public string ActionMark(int action, int seat) => action == seat ? null : "never";
    public void Play(Dictionary<int, int> choices) => named = choices;
    public List<int> Winner() => seats.Where(seat => named[seat] == seat).ToList();
    public Dictionary<int, int> Scores() => named ?? seats.ToDictionary(seat => seat);
    public object Observation(int seat) => new[] { copiedFor };
    public NamesState SearchCopy(long seed, int seat) => new NamesState { seats = seats, named = named, copiedFor = seat };
}
