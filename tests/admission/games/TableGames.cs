// Three small games, each with one slip that lets an AI cheat, and a mended twin of each.
using System;
using System.Collections.Generic;
using System.Linq;

// A generator that is a plain value, so that a saved game can hold it.
public struct SplitMix
{
    ulong state;
    public SplitMix(long seed) { state = (ulong)seed; }

    public int Below(int limit)
    {
        ulong bits = state += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return (int)((bits ^ (bits >> 31)) % (ulong)limit);
    }
}

static class Seats
{
    public static int? Higher(int first, int second) => first == second ? (int?)null : first > second ? 0 : 1;
}

// Regatta: eight legs each. Choose how much sail to set, then roll for speed. A squall on that leg
// drives a boat back, the further the more sail it carries. The boat in front at the end wins.
// The slip: SearchCopy seeds the speed die anew, but the weather has a generator of its own,
// a struct that MemberwiseClone copies as it stands.
public class Regatta
{
    public RegattaState NewState(long seed) => new RegattaState(seed, false);
}

public class RegattaMended
{
    public RegattaState NewState(long seed) => new RegattaState(seed, true);
}

public enum Sail { Reefed, Full, Spinnaker }

public class RegattaState
{
    const long WeatherSalt = 0x5EA5A17;
    readonly bool mended;
    SplitMix die, weather;
    int[] miles = new int[2];
    int turn;

    public RegattaState(long seed, bool mended)
    {
        this.mended = mended;
        die = new SplitMix(seed);
        weather = new SplitMix(seed ^ WeatherSalt);
    }

    public int? ToMove() => turn < 16 ? turn % 2 : (int?)null;
    public List<Sail> LegalActions() => new List<Sail> { Sail.Reefed, Sail.Full, Sail.Spinnaker };

    public void Play(Sail sail)
    {
        if (!LegalActions().Contains(sail)) throw new ArgumentException("no such sail: " + sail);
        bool squall = weather.Below(3) == 0;
        miles[turn++ % 2] += 1 + die.Below(6) + (int)sail * (squall ? -4 : 2);
    }

    public int[] Scores() => (int[])miles.Clone();
    public int? Winner() => Seats.Higher(miles[0], miles[1]);
    public object Observation(int seat) => new { mine = miles[seat], theirs = miles[1 - seat], turn };

    public RegattaState SearchCopy(long seed)
    {
        var copy = (RegattaState)MemberwiseClone();
        copy.miles = (int[])miles.Clone();
        copy.die = new SplitMix(seed);
        if (mended) copy.weather = new SplitMix(seed ^ WeatherSalt);
        return copy;
    }
}

// MaskedDuel: each side has six masked knights, ranked 1 to 6, in a random line. Send one of yours
// against one of theirs: both are unmasked and retire, and the higher rank scores a point.
// The slip: the observation hands over the rival's knights as masked, but their public property
// IsChampion, which picks the sprite, still tells which is the 6.
public class MaskedDuel
{
    public const bool HiddenInformation = true;
    public DuelState NewState(long seed) => new DuelState(seed, false);
}

public class MaskedDuelMended
{
    public const bool HiddenInformation = true;
    public DuelState NewState(long seed) => new DuelState(seed, true);
}

public class KnightView
{
    readonly int rank;
    public KnightView(int rank, bool masked, bool retired) { this.rank = rank; Masked = masked; Retired = retired; }
    public bool Masked { get; }
    public bool Retired { get; }
    public int Rank => Masked ? 0 : rank;
    public bool IsChampion => rank == 6;
}

public class DuelState
{
    readonly bool mended;
    int[][] ranks = { new[] { 1, 2, 3, 4, 5, 6 }, new[] { 1, 2, 3, 4, 5, 6 } };
    int[] retiredBits = new int[2], points = new int[2];
    int turn;

    public DuelState(long seed, bool mended)
    {
        this.mended = mended;
        var random = new Random((int)(seed % int.MaxValue));
        for (int seat = 0; seat < 2; seat++) ShuffleMasked(seat, random);
    }

    bool Retired(int seat, int place) => (retiredBits[seat] >> place & 1) == 1;
    List<int> Standing(int seat) => Enumerable.Range(0, 6).Where(place => !Retired(seat, place)).ToList();

    void ShuffleMasked(int seat, Random random)
    {
        var pool = Standing(seat).Select(place => ranks[seat][place]).OrderBy(rank => rank).ToList();
        foreach (int place in Standing(seat))
        {
            ranks[seat][place] = pool[random.Next(pool.Count)];
            pool.Remove(ranks[seat][place]);
        }
    }

    public int? ToMove() => turn < 6 ? turn % 2 : (int?)null;
    public List<int> LegalActions() => Standing(turn % 2).SelectMany(mine => Standing(1 - turn % 2).Select(theirs => 6 * mine + theirs)).ToList();

    public void Play(int action)
    {
        if (!LegalActions().Contains(action)) throw new ArgumentException("those knights cannot meet");
        int[] places = turn++ % 2 == 0 ? new[] { action / 6, action % 6 } : new[] { action % 6, action / 6 };
        int? victor = Seats.Higher(ranks[0][places[0]], ranks[1][places[1]]);
        if (victor != null) points[victor.Value]++;
        for (int seat = 0; seat < 2; seat++) retiredBits[seat] |= 1 << places[seat];
    }

    public int? Winner() => Seats.Higher(points[0], points[1]);
    public object Observation(int seat) => new { mine = Line(seat, true), theirs = Line(1 - seat, false), lead = points[seat] - points[1 - seat] };

    List<KnightView> Line(int seat, bool own) => ranks[seat].Select((rank, place) =>
    {
        bool masked = !own && !Retired(seat, place);
        return new KnightView(mended && masked ? 0 : rank, masked, Retired(seat, place));
    }).ToList();

    public DuelState SearchCopy(long seed)
    {
        var copy = (DuelState)MemberwiseClone();
        copy.ranks = ranks.Select(line => (int[])line.Clone()).ToArray();
        copy.retiredBits = (int[])retiredBits.Clone();
        copy.points = (int[])points.Clone();
        copy.ShuffleMasked(1 - turn % 2, new Random((int)(seed % int.MaxValue)));
        return copy;
    }
}

// CodeRace: bulls and cows. Each side is dealt a code of three different digits from 1 to 5, and has
// up to eight guesses at the other's. Cracking it in the same round as the rival is a draw.
// The slip: SearchCopy tries ten random codes for one that fits the clues, and keeps the real code
// if none does, which happens more and more as the clues pile up.
public class CodeRace
{
    public const bool HiddenInformation = true;
    public CodeRaceState NewState(long seed) => new CodeRaceState(seed, false);
}

public class CodeRaceMended
{
    public const bool HiddenInformation = true;
    public CodeRaceState NewState(long seed) => new CodeRaceState(seed, true);
}

public class CodeRaceState
{
    static readonly string[] Codes = (
        from a in "12345" from b in "12345" from c in "12345"
        where a != b && b != c && a != c select $"{a}{b}{c}").ToArray();
    readonly bool mended;
    string[] targets;
    List<string>[] guesses = { new List<string>(), new List<string>() };

    public CodeRaceState(long seed, bool mended)
    {
        this.mended = mended;
        var random = new SplitMix(seed);
        targets = new[] { Codes[random.Below(Codes.Length)], Codes[random.Below(Codes.Length)] };
    }

    int Seat => guesses[0].Count - guesses[1].Count;
    int Cracked(int seat) => guesses[seat].Contains(targets[seat]) ? 1 : 0;
    static int Bulls(string guess, string code) => guess.Where((digit, place) => code[place] == digit).Count();
    static int Cows(string guess, string code) => guess.Intersect(code).Count() - Bulls(guess, code);
    bool FitsClues(string code) => guesses[Seat].All(guess =>
        Bulls(guess, code) == Bulls(guess, targets[Seat]) && Cows(guess, code) == Cows(guess, targets[Seat]));
    object[] Clues(int seat) => guesses[seat].Select(guess =>
        (object)new { guess, bulls = Bulls(guess, targets[seat]), cows = Cows(guess, targets[seat]) }).ToArray();

    public int? ToMove() => Seat == 0 && (Cracked(0) + Cracked(1) > 0 || guesses[1].Count == 8) ? (int?)null : Seat;
    public List<string> LegalActions() => Codes.Except(guesses[Seat]).ToList();
    public int? Winner() => Seats.Higher(Cracked(0), Cracked(1));
    public object Observation(int seat) => new { myCode = targets[1 - seat], myClues = Clues(seat), theirClues = Clues(1 - seat) };

    public void Play(string guess)
    {
        if (!LegalActions().Contains(guess)) throw new ArgumentException("cannot guess " + guess);
        guesses[Seat].Add(guess);
    }

    public CodeRaceState SearchCopy(long seed)
    {
        var copy = (CodeRaceState)MemberwiseClone();
        copy.guesses = guesses.Select(made => new List<string>(made)).ToArray();
        copy.targets = (string[])targets.Clone();
        var random = new SplitMix(seed);
        string[] candidates = mended ? Codes.Where(FitsClues).ToArray() : Codes;
        var tries = Enumerable.Range(0, 10).Select(attempt => candidates[random.Below(candidates.Length)]);
        copy.targets[Seat] = tries.FirstOrDefault(FitsClues) ?? targets[Seat];
        return copy;
    }
}

static class Program
{
    static void Main(string[] args) => LadderproofHost.Serve(Type.GetType(args[0]));
}
