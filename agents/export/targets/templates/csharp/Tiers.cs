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
    /// A seed is one player's for a whole game, and a ply counts both players' moves so far.
    /// </summary>
    public static partial class Tiers
    {
        public static readonly IReadOnlyList<string> Names = Array.AsReadOnly(TierNames());

        /// <summary>What a row of features holds, in order.</summary>
        public static readonly IReadOnlyList<string> Features = Array.AsReadOnly(FeatureNames());

        static readonly Player[] Players = TierRows().Select(row => new Player(Json.Parse(row))).ToArray();

        /// <summary>The move of any tier. The state is left as it was.</summary>
        public static TAction ChooseAction<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply)
            where TState : class
        {
            var position = new Position<TState, TAction>(rules, state);
            Player player = PlayerOf(tier, board, position.ToMove());
            TAction action = player.Choose(position, seed, ply);
            player.TellUnknown(position);
            return action;
        }

        /// <summary>Which row a table plays, given a row of features for each legal action.</summary>
        /// <remarks>A tier with a player for each seat needs the seat too.</remarks>
        public static int ChooseIndex(
            string tier, object board, IEnumerable rows, long seed, int ply, int? seat = null)
        {
            Table table = PlayerOf(tier, board, seat).Table;
            if (table == null) throw new ArgumentException($"{tier} is no table: play it with ChooseAction()");
            double[][] features = Plain.Rows(rows);
            int index = table.Choose(features, seed, ply);
            Tell(tier, "feature", UnknownFeatures(features));
            return index;
        }

        /// <summary>A network tier's logit for each legal action, in parts of 4096.</summary>
        public static long[] NetworkScores<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply)
            where TState : class
        {
            var position = new Position<TState, TAction>(rules, state);
            position.RequireUnfinished();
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

        static Player PlayerOf(string tier, object board, int? seat)
        {
            // The second seat may have a player of its own, which is listed as another board.
            string name = Plain.Text(board), second = name + ", seat 1";
            if (seat != 0 && Players.Any(player => player.Tier == tier && player.Board == second))
            {
                if (seat != 1) throw new ArgumentException($"{tier} has a player for each seat: give the seat");
                name = second;
            }
            foreach (Player player in Players)
                if (player.Tier == tier && player.Board == name) return player;
            if (!Names.Contains(tier))
                throw new ArgumentException($"unknown tier {tier}: there are {string.Join(", ", Names)}");
            var boards = Players.Where(player => player.Tier == tier).Select(player => player.Board);
            throw new ArgumentException($"{tier} has no board {name}: it has {string.Join(", ", boards)}");
        }

        /// <summary>A tier on one board: a table, a network, or search by playouts.</summary>
        sealed partial class Player
        {
            public readonly string Tier, Board;
            public readonly Table Table;
            readonly string digest;
            readonly int playouts, simulations, variety;
            readonly long temperature;
            readonly SearchStyle style;
            readonly int[] planeScales;

            public Player(Json data)
            {
                Tier = data["name"].Text;
                Board = data["board"].Text;
                if (data["opening"].Exists) Table = new Table(data);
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
                position.RequireUnfinished();
                TAction[] legal = position.Legal();
                if (Table != null) return legal[Table.Choose(position.Features(legal.Length), seed, ply)];
                if (legal.Length == 1) return legal[0];
                long drawn = Draw(seed, ply);
                bool varies = ply < 2 * variety;
                if (!IsNetwork) return legal[new Playouts<TState, TAction>(position, drawn).Choose(playouts, varies)];
                long[] scores = Array.ConvertAll(Logits(position, seed, ply), logit => logit * 1000000);
                return legal[Pick(varies ? Levelled(scores, 2 * 4096000000L) : scores, temperature * 4096, drawn)];
            }

            public long[] Logits<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                Network network = Network.Named(digest);
                if (planeScales != null) return network.GridLogits(position, planeScales);
                if (simulations == 0)
                    return network.Judge(network.Encoder.Look(position, position.Legal())).Logits;
                return new Search<TState, TAction>(style, network, position, Draw(seed, ply))
                    .Run(simulations, ply < 2 * variety);
            }
        }
    }
}
