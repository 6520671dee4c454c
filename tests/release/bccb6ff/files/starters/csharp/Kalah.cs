// Kalah, as a Ladderproof game. Replace the rules with your own, and keep the names.
// It uses nothing of Ladderproof's, so the same file can go into your client.
using System;
using System.Collections.Generic;
using System.Linq;

public class Kalah
{
    // Optional: what tables and reports call the game.
    public const string Name = "kalah";

    // Optional: sizes, maps or rule sets, as numbers or names. The constructor gets one of them.
    public static readonly int[] Boards = { 4, 6 };
    public static readonly int[] DefaultBoards = { 6 };

    // For weights tables, add the names of a move's features here, and ActionFeatures() below:
    //   public static readonly string[] Features = { "banked", "extra_turn" };

    const int Seeds = 4;
    readonly int pits;

    public Kalah(int board) { pits = board; }

    // A game with dice or cards takes all of them from this seed, and never from new Random().
    public KalahState NewState(long seed)
    {
        var holes = new int[2 * pits + 2];
        for (int pit = 0; pit < pits; pit++) holes[pit] = holes[pits + 1 + pit] = Seeds;
        return new KalahState(holes, 0);
    }
}

// One game in progress. Many are played side by side, so keep all that changes in here.
public class KalahState
{
    // Round the board: the first player's pits and store, and then the second's.
    readonly int[] holes;
    readonly int pits;
    int? seat;

    public KalahState(int[] holes, int? seat)
    {
        this.holes = holes;
        this.seat = seat;
        pits = holes.Length / 2 - 1;
    }

    // 0 or 1, or null once the game is over. A seat may move twice running.
    public int? ToMove() => seat;

    // At least one, in the same order on every run. Any type whose ToString() tells moves apart
    // will do. Here a move is one of the mover's own pits, and the highest is next to the store.
    public List<int> LegalActions()
    {
        var legal = new List<int>();
        for (int pit = 0; pit < pits; pit++)
            if (holes[First(seat.Value) + pit] > 0) legal.Add(pit);
        return legal;
    }

    // Changes this state.
    public void Play(int action)
    {
        int mover = seat.Value, store = First(mover) + pits, skipped = First(1 - mover) + pits;
        int hole = First(mover) + action, seeds = holes[hole];
        if (action < 0 || action >= pits || seeds == 0)
            throw new ArgumentException("pit " + action + " has no seeds to sow");
        holes[hole] = 0;
        while (seeds > 0)
        {
            hole = (hole + 1) % holes.Length;
            if (hole == skipped) continue;
            holes[hole]++;
            seeds--;
        }
        // The last seed captures, if it lands in an empty pit of one's own and faces any seeds.
        if (First(mover) <= hole && hole < store && holes[hole] == 1 && holes[2 * pits - hole] > 0)
        {
            holes[store] += 1 + holes[2 * pits - hole];
            holes[hole] = holes[2 * pits - hole] = 0;
        }
        seat = hole == store ? mover : 1 - mover;
        if (Left(0) > 0 && Left(1) > 0) return;
        for (int side = 0; side < 2; side++) // Each takes what is left.
        {
            holes[First(side) + pits] += Left(side);
            Array.Clear(holes, First(side), pits);
        }
        seat = null;
    }

    // 0 or 1, or null for a draw.
    public int? Winner()
    {
        int[] points = Scores();
        if (seat != null || points[0] == points[1]) return null;
        return points[0] > points[1] ? 0 : 1;
    }

    // Optional: each seat's points.
    public int[] Scores() => new[] { holes[pits], holes[2 * pits + 1] };

    // What a network learns from: all that this seat can see, from its own side of the table.
    // Arrays, lists, dictionaries, numbers, text, enums and objects such as new { hand, table }.
    public int[] Observation(int seat)
    {
        var seen = new int[holes.Length];
        for (int k = 0; k < seen.Length; k++) seen[k] = holes[(First(seat) + k) % holes.Length];
        return seen;
    }

    // For search: a copy that shares nothing that changes. With dice or hidden cards, draw anew
    // from this seed all that the seat to move can't know.
    public KalahState SearchCopy(long seed) => new KalahState((int[])holes.Clone(), seat);

    // Optional: the position as text, for replays and errors.
    public string Render()
    {
        Func<IEnumerable<int>, string> row = seeds => string.Concat(seeds.Select(n => $"{n,3}"));
        string far = row(holes.Skip(pits + 1).Take(pits).Reverse()), near = row(holes.Take(pits));
        return $"{holes[2 * pits + 1],3} |{far} |\n    |{near} |{holes[pits],3}";
    }

    int First(int side) => side * (pits + 1);

    int Left(int side)
    {
        int seeds = 0;
        for (int pit = 0; pit < pits; pit++) seeds += holes[First(side) + pit];
        return seeds;
    }
}
