namespace Ladderproof
{
    using System;
    using System.Collections;
    using System.Collections.Generic;
    using System.Globalization;
    using System.Linq;

    /// <summary>
    /// The tiers, which choose the very moves that were measured. Any thread may call them.
    /// A board is its size or name, and a game without variants has the one board "default".
    /// A seed is one seat's for a whole game, and a ply counts the moves that the state has been given, one for each seat's.
    /// </summary>
    public static partial class Tiers
    {
        public static readonly IReadOnlyList<string> Names = Array.AsReadOnly(TierNames());

        /// <summary>What a row of features holds, in order.</summary>
        public static readonly IReadOnlyList<string> Features = Array.AsReadOnly(FeatureNames());

        static readonly Player[] Players = TierRows().Select(row => new Player(Json.Parse(row))).ToArray();

        /// <summary>The move of any tier. The state is left as it was.</summary>
        /// <remarks>Where seats choose at once, ask for each seat with the same state and the same ply.</remarks>
        public static TAction ChooseAction<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
        {
            var position = new Position<TState, TAction>(rules, state, SeatingOf(tier, board));
            ply += position.TurnTo(seat);
            Player player = PlayerOf(tier, board, position.ToMove());
            TAction action = player.Choose(position, seed, ply);
            player.TellUnknown(position);
            return action;
        }

        /// <summary>Which row a table plays, given a row of features for each legal action.</summary>
        /// <remarks>
        /// A tier with a player for each seat needs the seat too. One with a manner needs ChooseAction.
        /// Here the ply also counts the moves of any lower seats that choose along with this one.
        /// </remarks>
        public static int ChooseIndex(
            string tier, object board, IEnumerable rows, long seed, int ply, int? seat = null)
        {
            Player player = PlayerOf(tier, board, seat);
            Table table = player.Table;
            if (table == null) throw new ArgumentException($"{tier} is no table: play it with ChooseAction()");
            if (player.Manner != null)
                throw new ArgumentException($"{tier} has a manner, which needs more than features: play it with ChooseAction()");
            double[][] features = Plain.Rows(rows);
            int index = table.Choose(features, seed, ply);
            Tell(tier, "feature", UnknownFeatures(features));
            return index;
        }

        /// <summary>A network tier's logit for each legal action, in parts of 4096. The arguments are ChooseAction's.</summary>
        public static long[] NetworkScores<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
        {
            var position = new Position<TState, TAction>(rules, state, SeatingOf(tier, board));
            ply += position.TurnTo(seat);
            Player player = PlayerOf(tier, board, position.ToMove());
            if (!player.IsNetwork) throw new ArgumentException($"{tier} is no network on board {Plain.Text(board)}");
            return player.Logits(position, seed, ply);
        }

        /// <summary>What stands for a move in Ladderproof's files: itself, or a hash of its text.</summary>
        public static long ActionNumber(object action)
        {
            if (Plain.IsInteger(action)) return Convert.ToInt64(action, CultureInfo.InvariantCulture);
            uint low = 0x811C9DC5, high = 0x050C5D1F;
            foreach (byte part in System.Text.Encoding.UTF8.GetBytes(Plain.Text(action)))
            {
                low = unchecked((low ^ part) * 0x01000193);
                high = unchecked((high ^ part ^ (low >> 16)) * 0x01000193);
            }
            return (1L << 52) + ((long)(high >> 12) << 32) + low;
        }

        static Seating SeatingOf(string tier, object board) => PlayerOf(tier, board, 0).Seating;

        static Player PlayerOf(string tier, object board, int? seat)
        {
            // Each seat after the first may have a player of its own, which is listed as another board.
            string name = Plain.Text(board);
            if (seat != 0 && Listed(tier, name + ", seat 1") != null)
                return Listed(tier, $"{name}, seat {seat}")
                    ?? throw new ArgumentException($"{tier} has a player for each seat: give the seat");
            if (Listed(tier, name) is Player found) return found;
            if (!Names.Contains(tier))
                throw new ArgumentException($"unknown tier {tier}: there are {string.Join(", ", Names)}");
            var boards = Players.Where(player => player.Tier == tier).Select(player => player.Board);
            throw new ArgumentException($"{tier} has no board {name}: it has {string.Join(", ", boards)}");
        }

        static Player Listed(string tier, string board) =>
            Array.Find(Players, player => player.Tier == tier && player.Board == board);

        /// <summary>A tier on one board: a table, a network, or search by playouts.</summary>
        sealed partial class Player
        {
            public readonly string Tier, Board;
            public readonly Seating Seating;
            public readonly Table Table;
            public readonly Manner Manner;
            readonly string digest;
            readonly int playouts, simulations, variety;
            readonly long temperature;
            readonly SearchStyle style;
            readonly int[] planeScales;

            public Player(Json data)
            {
                Tier = data["name"].Text;
                Board = data["board"].Text;
                Seating = data["seating"].Exists ? new Seating(data["seating"]) : Seating.Duel;
                if (data["opening"].Exists) Table = new Table(data);
                if (data["manner"].Exists) Manner = new Manner(data["manner"]);
                if (data["network"].Exists) digest = data["network"].Text;
                if (data["search"].Exists) style = new SearchStyle(data["search"]);
                if (data["planes"].Exists) planeScales = data["planes"].Ints;
                playouts = data["playouts"].Int;
                simulations = data["simulations"].Int;
                variety = data["variety"].Int;
                temperature = data["temperature"].Long;
            }

            public bool IsNetwork => digest != null;

            public bool Searches => playouts > 0 || simulations > 0;

            public TAction Choose<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (Manner != null) return Manner.Choose(this, position, seed, ply);
                TAction[] legal = position.Legal();
                if (Table != null) return legal[Table.Choose(position.Features(legal.Length), seed, ply)];
                if (legal.Length == 1) return legal[0];
                if (IsNetwork) return legal[PickLogit(Logits(position, seed, ply), seed, ply)];
                return legal[new Playouts<TState, TAction>(position, Draw(seed, ply)).Choose(playouts, ply < 2 * variety)];
            }

            /// <summary>An integer for each legal action, after any search.</summary>
            public Wide[] Scores<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (Table != null) return ScoresAtAGlance(position, ply);
                if (IsNetwork) return Widened(Logits(position, seed, ply));
                return Widened(new Playouts<TState, TAction>(position, Draw(seed, ply)).Scores(playouts));
            }

            /// <summary>Scores without search, for whichever seat is to move.</summary>
            public Wide[] ScoresAtAGlance<TState, TAction>(Position<TState, TAction> position, int ply)
                where TState : class
            {
                if (Table != null) return Table.Scores(position.Features(position.Legal().Length), ply);
                return Widened(IsNetwork ? UnsearchedLogits(position) : new long[position.Legal().Length]);
            }

            /// <summary>Which of some scores is picked, by the temperature and the variety.</summary>
            public int PickIndex(Wide[] scores, long seed, int ply)
            {
                if (Table != null) return Table.PickIndex(scores, seed, ply);
                long[] behind = Wide.LessTheBest(scores);
                if (IsNetwork) return PickLogit(behind, seed, ply);
                return Pick(ply < 2 * variety ? Levelled(behind) : behind, 0, Draw(seed, ply));
            }

            int PickLogit(long[] logits, long seed, int ply)
            {
                long[] scores = Array.ConvertAll(logits, logit => logit * 1000000);
                if (ply < 2 * variety) scores = Levelled(scores, 2 * 4096000000L);
                return Pick(scores, temperature * 4096, Draw(seed, ply));
            }

            static Wide[] Widened(long[] scores) => Array.ConvertAll(scores, score => Wide.Of(score));

            public long[] Logits<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (simulations == 0) return UnsearchedLogits(position);
                return new Search<TState, TAction>(style, Network.Named(digest), position, Draw(seed, ply))
                    .Run(simulations, ply < 2 * variety);
            }

            long[] UnsearchedLogits<TState, TAction>(Position<TState, TAction> position) where TState : class
            {
                Network network = Network.Named(digest);
                if (planeScales != null) return network.GridLogits(position, planeScales);
                return network.Judge(network.Encoder.Look(position, position.Legal())).Logits;
            }
        }
    }
}
