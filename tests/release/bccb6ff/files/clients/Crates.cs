// The twin of code/crates.py, for a client and for Ladderproof's host.
using System.Linq;

public class Crates
{
    public static readonly int[] Boards = { 14, 20 };
    public static readonly int[] DefaultBoards = { 20 };
    public static readonly string[] Features = { "worth", "breaks" };
    public static object Tunables = new { bonus = new { Default = 2, Low = 0, High = 12 } };

    readonly int size, bonus;

    public Crates(int board, int bonus) { size = board; this.bonus = bonus; }

    public Row NewState(long seed) => new Row(
        Enumerable.Range(0, size).Select(place => 1 + (place * place + 3 * place) % 11 % 8).ToArray(),
        new[] { 0, bonus }, 0);
}

public class Row
{
    readonly int[] row, points;
    int seat;

    public Row(int[] row, int[] points, int seat) { this.row = row; this.points = points; this.seat = seat; }

    public int? ToMove() => row.Any(worth => worth > 0) ? seat : (int?)null;

    public int[] LegalActions() => Enumerable.Range(0, row.Length).Where(place => row[place] > 0).ToArray();

    public void Play(int action)
    {
        points[seat] += row[action];
        for (int place = action - 1; place <= action + 1; place++)
            if (place >= 0 && place < row.Length) row[place] = 0;
        seat = 1 - seat;
    }

    public int[] Scores() => points;

    public int? Winner() => points[0] == points[1] ? (int?)null : points[1] > points[0] ? 1 : 0;

    public double[][] ActionFeatures() => LegalActions()
        .Select(a => new[] { row[a] / 8.0, (row.ElementAtOrDefault(a - 1) + row.ElementAtOrDefault(a + 1)) / 16.0 })
        .ToArray();

    public string ActionName(int action) => "abcdefghijklmnopqrst".Substring(action, 1);

    public object Observation(int viewer) => new { row, lead = points[viewer] - points[1 - viewer] };

    public Row SearchCopy(long seed) => new Row(row.ToArray(), points.ToArray(), seat);
}
