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

        /// <summary>These stand beside the tiers, and are played by name as those are.</summary>
        public static readonly IReadOnlyList<string> Personalities = Array.AsReadOnly(PersonalityNames());

        /// <summary>What a row of features holds, in order.</summary>
        public static readonly IReadOnlyList<string> Features = Array.AsReadOnly(FeatureNames());

        static readonly Player[] Players = TierRows().Select(row => new Player(Json.Parse(row))).ToArray();

        /// <summary>The move of any tier or personality. The state is left as it was.</summary>
        /// <remarks>Where seats choose at once, ask for each seat with the same state and the same ply.</remarks>
        public static TAction ChooseAction<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
            => Finish(MoveSteps(tier, ownPly => tier, board, rules, state, seed, ply, seat));

        /// <summary>The move at a level: 1 is the lowest tier, 2 the next, and 1.5 plays between them.</summary>
        public static TAction ChooseAction<TState, TAction>(
            double level, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
            => Finish(LevelSteps(level, board, rules, state, seed, ply, seat));

        /// <summary>Begins what ChooseAction does, to be carried on in slices or on another thread.</summary>
        public static Thinking<TAction> StartAction<TState, TAction>(
            string tier, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
            => new Thinking<TAction>(MoveSteps(tier, ownPly => tier, board, rules, state, seed, ply, seat));

        /// <summary>Begins the move at a level.</summary>
        public static Thinking<TAction> StartAction<TState, TAction>(
            double level, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat = null)
            where TState : class
            => new Thinking<TAction>(LevelSteps(level, board, rules, state, seed, ply, seat));

        static Steps<TAction> LevelSteps<TState, TAction>(
            double level, object board, Rules<TState, TAction> rules, TState state, long seed, int ply, int? seat)
            where TState : class
            => MoveSteps(Names[0], ownPly => DialOn(board).TierAt(level, seed, ownPly), board, rules, state, seed, ply, seat);

        /// <summary>The state is seated at the table of anyTier, and tierAt names the one that moves at the seat's own ply.</summary>
        static Steps<TAction> MoveSteps<TState, TAction>(
            string anyTier, Func<int, string> tierAt, object board, Rules<TState, TAction> rules, TState state,
            long seed, int ply, int? seat)
            where TState : class
        {
            var position = new Position<TState, TAction>(rules, state, SeatingOf(anyTier, board));
            ply += position.TurnTo(seat);
            Player player = PlayerOf(tierAt(ply), board, position.ToMove());
            return Mapped<TAction, TAction>(player.Choose(position, seed, ply), action =>
            {
                player.TellUnknown(position);
                return action;
            });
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
            return Finish(player.Logits(position, seed, ply));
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
            if (!Names.Concat(Personalities).Contains(tier))
                throw new ArgumentException($"unknown tier {tier}: there are {string.Join(", ", Names.Concat(Personalities))}");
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
            readonly Leaning leaning;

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
                if (data["leaning"].Exists) leaning = new Leaning(data["leaning"]);
                playouts = data["playouts"].Int;
                simulations = data["simulations"].Int;
                variety = data["variety"].Int;
                temperature = data["temperature"].Long;
            }

            public bool IsNetwork => digest != null;

            public bool Searches => playouts > 0 || simulations > 0;

            public Steps<TAction> Choose<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (Manner != null) return Manner.Choose(this, position, seed, ply);
                TAction[] legal = position.Legal();
                if (Table != null) return OneStep(() => legal[Table.Choose(position.Features(legal.Length), seed, ply)]);
                if (legal.Length == 1) return OneStep(() => legal[0]);
                if (IsNetwork) return Mapped<long[], TAction>(Logits(position, seed, ply), logits => legal[PickLogit(logits, seed, ply)]);
                var search = new Playouts<TState, TAction>(position, Draw(seed, ply), playouts);
                return Repeated(search.Step, () => legal[search.Choice(ply < 2 * variety)]);
            }

            /// <summary>An integer for each legal action, after any search.</summary>
            public Steps<Wide[]> Scores<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (Table != null) return OneStep(() => ScoresAtAGlance(position, ply));
                if (IsNetwork) return Mapped<long[], Wide[]>(Logits(position, seed, ply), Widened);
                var search = new Playouts<TState, TAction>(position, Draw(seed, ply), playouts);
                return Repeated(search.Step, () => Widened(search.Scores()));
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

            /// <summary>A network's logits, after any search and with any leaning.</summary>
            public Steps<long[]> Logits<TState, TAction>(Position<TState, TAction> position, long seed, int ply)
                where TState : class
            {
                if (planeScales != null) return OneStep(() => UnsearchedLogits(position));
                var effort = new Effort { Simulations = simulations };
                return Mapped<Judgement, long[]>(Judge(position, effort, ply < 2 * variety, Draw(seed, ply)), judgement =>
                    leaning == null || !leaning.LastsAt(ply)
                        ? judgement.Logits
                        : leaning.AddedTo(judgement.Logits, Network.Named(digest).Encoder.Look(position, position.Legal())));
            }

            /// <summary>A dense network's judgement of each legal action, after a search with this effort.</summary>
            public Steps<Judgement> Judge<TState, TAction>(Position<TState, TAction> position, Effort effort, bool varies, long stream)
                where TState : class
            {
                // The first step unpacks the network, so that this too may be left to another thread.
                return AndThen<Network, Judgement>(OneStep(() => Network.Named(digest)), network =>
                {
                    if (effort.Simulations == 0) return OneStep(() => network.Judge(network.Encoder.Look(position, position.Legal())));
                    var search = new Search<TState, TAction>(style, network, position, stream, effort);
                    return Repeated(search.Step, () => search.Result(varies));
                });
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
