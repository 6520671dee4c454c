// The twin of feast.py.
using System.Collections.Generic;
using System.Linq;

public class Spread
{
    const int Goal = 8;
    static readonly int[] Deck = Enumerable.Range(0, 16).ToArray();
    static readonly string[] Secret = { "four", "teams", "sealed", "coop" }, OneSide = { "coop", "alone", "puzzle" };
    static readonly Dictionary<string, int> Seats = new Dictionary<string, int>
    {
        ["four"] = 4, ["teams"] = 4, ["sealed"] = 3, ["coop"] = 3, ["alone"] = 1, ["puzzle"] = 1, ["blind"] = 5, ["open"] = 3,
    };

    string board;
    List<int>[] hands;
    List<int> table;
    int[] points;
    int next, turn;

    public static Spread Start(string board, long seed)
    {
        List<int> deck = Deal.Shuffled(Deck, board == "open" ? 123456789012 : seed);
        int seats = Seats[board], size = seats > 1 ? 3 : 4;
        var hands = Enumerable.Range(0, seats).Select(seat => deck.GetRange(size * seat, size)).ToArray();
        return new Spread { board = board, hands = hands, table = new List<int>(), points = new int[seats] };
    }

    public object ToMove()
    {
        int[] holders = Enumerable.Range(0, hands.Length).Where(seat => hands[seat].Count > 0).ToArray();
        if (holders.Length == 0 || points.Max() >= Goal) return null;
        if (board == "sealed" && turn % 2 == 0) return Enumerable.Reverse(holders).ToArray();
        return holders.Where(seat => seat >= next).DefaultIfEmpty(holders[0]).First();
    }

    public List<int> LegalActions(int seat) => hands[seat].OrderBy(card => card).ToList();

    int Gain(int card) => (card + 3 * table.Count) % 7 - 1;

    public double[][] ActionFeatures(int seat) =>
        LegalActions(seat).Select(card => new[] { Gain(card) / 3.0, card % 5 == 0 ? 1 : 0 }).ToArray();

    public string ActionName(int card, int seat) => "place " + LegalActions(seat).IndexOf(card);

    public string ActionMark(int card, int seat) => (card + seat) % 6 == 0 ? "never" : null;

    public void Play(int card) => Play(new Dictionary<int, int> { [(int)ToMove()] = card });

    public void Play(Dictionary<int, int> cards)
    {
        foreach (int seat in cards.Keys.OrderBy(each => each))
        {
            int card = cards[seat];
            hands[seat].Remove(card);
            points[seat] += Gain(card);
            table.Add(card);
            next = card % 5 == 0 ? seat : seat + 1;
        }
        turn++;
    }

    public int[] Scores() => board == "puzzle" ? new int[1] : points;

    public int[] Winner()
    {
        int best = points.Max();
        if (OneSide.Contains(board) && best < Goal) return null;
        return Enumerable.Range(0, points.Length).Where(seat => points[seat] == best).ToArray();
    }

    public object Observation(int seat) => board == "blind" ? null : new { hand = LegalActions(seat), table, points };

    public Spread SearchCopy(long seed, int seat)
    {
        var unseen = new Stack<int>(Deal.Shuffled(Deck.Except(hands[seat]).Except(table), seed));
        var copy = (Spread)MemberwiseClone();
        copy.hands = hands
            .Select((hand, other) => hand.ConvertAll(card => other == seat || !Secret.Contains(board) ? card : unseen.Pop()))
            .ToArray();
        copy.table = table.ToList();
        copy.points = points.ToArray();
        return copy;
    }
}
