// The twin of maze.py.
using System.Linq;

public class Walk
{
    const long Prime = int.MaxValue;

    long room, luck;
    int turned, seat, plies;
    int? won;

    public static Walk Start(long seed) => new Walk { room = seed % 9973, luck = seed % Prime };

    public int? ToMove() => won == null && plies < 24 ? seat : (int?)null;

    public int[] LegalActions() => Enumerable.Range(turned, 3).Select(door => door % 4).ToArray();

    public void Play(int door)
    {
        luck = (luck * 48271 + 1) % Prime;
        long roll = luck % 12, drawn = (room * 48271 + door * 1234567 + 1) % Prime;
        plies++;
        if (drawn % 43 < 2 && roll != 0) won = (int)(seat + drawn % 43) % 2;
        else if (drawn % 5 < 3)
        {
            room = drawn;
            turned = roll == 1 ? 1 : 0;
        }
        else
        {
            room++;
            turned = door;
            seat = 1 - seat;
        }
    }

    public int? Winner() => won;

    public Walk SearchCopy(long seed) =>
        new Walk { room = room, turned = turned, seat = seat, plies = plies, luck = seed % Prime };
}
