// The twin of hands.py.
using System.Collections.Generic;
using System.Linq;

public class Hands
{
    public static readonly string[] Boards = { "places", "words", "blind" };
    public static readonly string[] Features = { "points", "half", "king" };
    public const bool HiddenInformation = true;

    readonly string board;

    public Hands(string board) { this.board = board; }

    public Deal NewState(long seed)
    {
        List<int> deck = Deal.Shuffled(Enumerable.Range(0, 8), seed);
        var hands = new[] { deck.GetRange(0, 4), deck.GetRange(4, 4) };
        return new Deal(board, hands, new List<int>(), new double[2], 0);
    }
}

public class Deal
{
    static readonly string[] Cards = { "ace", "two", "three", "four", "\u4e94", "six", "se\"ven", "king" };
    static readonly object[] Marks =
    {
        "never", new Dictionary<string, string> { ["EASY"] = "always", ["hard"] = "never" }, null,
        new { hard = "never" }, null, "always", null, null,
    };

    readonly string board;
    readonly List<int>[] hands;
    readonly List<int> table;
    readonly double[] points;
    int seat;

    public Deal(string board, List<int>[] hands, List<int> table, double[] points, int seat)
    {
        this.board = board;
        this.hands = hands;
        this.table = table;
        this.points = points;
        this.seat = seat;
    }

    public static List<int> Shuffled(IEnumerable<int> given, long seed)
    {
        List<int> cards = given.ToList();
        for (int last = cards.Count - 1; last > 0; last--)
        {
            int place = (int)(seed % (last + 1)), card = cards[last];
            seed /= last + 1;
            cards[last] = cards[place];
            cards[place] = card;
        }
        return cards;
    }

    public int? ToMove() => table.Count < 6 ? seat : (int?)null;

    public List<object> LegalActions() =>
        hands[seat].Select((card, place) => board == "words" ? "lay " + Cards[card] : (object)place).ToList();

    public string ActionName(object action) => action as string ?? Cards[hands[seat][(int)action]];

    public object ActionMark(object action) => Marks[hands[seat][LegalActions().IndexOf(action)]];

    public double[][] ActionFeatures() =>
        hands[seat].Select(card => new[] { card / 7.0, (card - 3.5) / 5644800, card == 7 ? 1 : 0 }).ToArray();

    public void Play(object action)
    {
        int place = LegalActions().IndexOf(action), card = hands[seat][place];
        hands[seat].RemoveAt(place);
        points[seat] += card * (1 + table.Count % 3) / 4.0 - 1;
        table.Add(card);
        seat = card == 7 ? seat : 1 - seat;
    }

    public double[] Scores() => points;

    public int? Winner() => points[0] == points[1] ? (int?)null : points[1] > points[0] ? 1 : 0;

    public object Observation(int seat)
    {
        if (board == "blind") return null;
        return new
        {
            hand = hands[seat].Select(card => Cards[card]),
            table = table.Select(card => new { card, high = card > 3 }),
            marks = string.Concat(table.Select(card => card > 3 ? "+" : "-")).PadRight(6, '.'),
            part = points[seat] == 0 ? (double?)null : points[seat] / 7,
            sides = new Dictionary<string, double[]> { ["points"] = points },
        };
    }

    public Deal SearchCopy(long seed)
    {
        List<int>[] copies = hands.Select(hand => hand.ToList()).ToArray();
        copies[1 - seat] = Shuffled(hands[1 - seat].OrderBy(card => card), seed);
        return new Deal(board, copies, table.ToList(), points.ToArray(), seat);
    }
}
