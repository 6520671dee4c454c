// The self-check.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Globalization;
    using System.IO;
    using System.Linq;

    /// <summary>How many moves of the vectors were checked, and how many skipped for want of rules.</summary>
    public struct CheckCounts
    {
        public int Checked, Skipped;

        /// <summary>Names the tiers with a manner of which only the scores were checked. Null if there are none.</summary>
        public string Note;

        public override string ToString() => $"{Checked} moves checked, {Skipped} skipped" + (Note == null ? "" : $"; {Note}");
    }

    public static partial class Tiers
    {
        /// <summary>
        /// Holds this file to the text of the .vectors.json that came with it, and throws an
        /// InvalidDataException at the first difference. It has to skip the moves of tiers that search.
        /// Of other tiers with a manner it checks the scores, and skips the moves.
        /// </summary>
        public static CheckCounts CheckVectors(string json) => Check(json, (record, texts) => Recorded(record), false);

        /// <summary>
        /// Replays each position in your rules, from newState(board, seed), and so holds those and the
        /// tiers that search or have a manner to the vectors as well. The board is an int or a string.
        /// </summary>
        public static CheckCounts CheckVectors<TState, TAction>(
            string json, Rules<TState, TAction> rules, Func<object, long, TState> newState)
            where TState : class
        {
            return Check(json, (record, texts) => Replayed(record, texts, rules, newState), true);
        }

#if LADDERPROOF_CHECK
        static int Main(string[] arguments)
        {
            if (arguments.Length != 1)
            {
                Console.Error.WriteLine("give the name of the .vectors.json file that came with this export");
                return 2;
            }
            try
            {
                Console.WriteLine(CheckVectors(File.ReadAllText(arguments[0])));
                return 0;
            }
            catch (Exception error)
            {
                Console.Error.WriteLine(error.Message);
                return 1;
            }
        }
#endif

        static CheckCounts Check<TState, TAction>(
            string json, Func<Json, MoveTexts, Position<TState, TAction>> reach, bool hasRules) where TState : class
        {
            Json vectors = Json.Parse(json);
            bool fits = (Equals(vectors["format"].Value, 1.0) || Equals(vectors["format"].Value, 2.0))
                && Equals(vectors["game"].Value, Game);
            if (!fits || !vectors["positions"].Exists)
                throw new InvalidDataException($"these are not the vectors of an export for {Game}");
            CheckSampling(vectors);
            foreach (Json wanted in vectors["nextLevels"].Each()) CheckNextLevel(wanted);
            var counts = new CheckCounts();
            var scoresOnly = new List<string>();
            var texts = new MoveTexts(vectors["moveTexts"]);
            foreach (Json record in vectors["positions"].Each())
            {
                Position<TState, TAction> position = reach(record, texts);
                foreach (Json wanted in record["tiers"].Each())
                {
                    Player player = PlayerOf(wanted["name"].Text, record["board"].Text, record["seat"].Int);
                    if (player.Searches && !hasRules)
                    {
                        counts.Skipped++;
                        continue;
                    }
                    CheckScores(player, position, record, wanted, texts);
                    if (player.Manner != null && !hasRules)
                    {
                        if (!scoresOnly.Contains(player.Tier)) scoresOnly.Add(player.Tier);
                        counts.Skipped++;
                        continue;
                    }
                    long move = ActionNumber(Finish(player.Choose(position, record["seed"].Long, record["ply"].Int)));
                    Same($"{player.Tier}'s move {PlaceOf(record, texts)}", texts.Of(move), texts.Of(wanted["move"].Long));
                    counts.Checked++;
                }
                CheckDial(position, record, texts, hasRules);
            }
            if (scoresOnly.Count > 0)
                counts.Note = $"the scores of {string.Join(", ", scoresOnly)} were checked, but not the moves: a manner needs your rules";
            return counts;
        }

        static void CheckSampling(Json vectors)
        {
            foreach (Json draw in vectors["draws"].Each())
                Same("Draw()", Draw(draw["seed"].Long, draw["index"].Long), draw["value"].Value);
            foreach (Json odds in vectors["odds"].Each())
                Same("the odds", Odds(odds["step"].Long), odds["value"].Value);
            Func<Json, long> parse = digits => long.Parse(digits.Text, CultureInfo.InvariantCulture);
            foreach (Json pick in vectors["picks"].Each())
            {
                int index = Pick(pick["scores"].Each(parse), parse(pick["temperature"]), pick["drawn"].Long);
                Same("Pick()", index, pick["index"].Value);
            }
        }

        static void CheckNextLevel(Json wanted)
        {
            // It works in floating point, so its last digit may differ between platforms.
            const double Tolerance = 0.015;
            PlayedGame[] games = wanted["games"].Each(game => new PlayedGame((double)game["level"].Value, (double)game["result"].Value));
            double found = NextLevel(games, (double)wanted["share"].Value, wanted["board"].Text);
            if (!(Math.Abs(found - (double)wanted["level"].Value) < Tolerance)) Same("NextLevel()", found, wanted["level"].Value);
        }

        static void CheckDial<TState, TAction>(Position<TState, TAction> position, Json record, MoveTexts texts, bool hasRules)
            where TState : class
        {
            if (!record["levels"].Exists) return;
            Dial dial = DialOn(record["board"].Text);
            long seed = record["seed"].Long;
            foreach (Json wanted in record["levels"].Each())
            {
                string tier = dial.TierAt((double)wanted["level"].Value, seed, record["ply"].Int);
                Same($"the tier at level {Plain.Text(wanted["level"].Value)} {PlaceOf(record, texts)}", tier, wanted["tier"].Value);
            }
            if (!record["analysis"].Exists || (!hasRules && dial.Analyst.Simulations > 0)) return;
            IReadOnlyList<RatedMove<TAction>> moves = Finish(dial.Analyst.Analyse(position, seed)).Moves;
            var found = new Dictionary<string, object>
            {
                ["moves"] = moves.Select(move => ActionNumber(move.Action)).ToArray(),
                ["chances"] = moves.Select(move => Math.Round(1000 * move.Chance)).ToArray(),
            };
            Same($"the analysis {PlaceOf(record, texts)}", found, record["analysis"].Value);
        }

        static void CheckScores<TState, TAction>(
            Player player, Position<TState, TAction> position, Json record, Json wanted, MoveTexts texts)
            where TState : class
        {
            bool hasScores = player.IsNetwork || player.Table != null || player.Manner != null;
            Wide[] scores = hasScores ? Finish(player.Scores(position, record["seed"].Long, record["ply"].Int)) : new Wide[0];
            string place = PlaceOf(record, texts);
            string[] found = Array.ConvertAll(scores, score => score.ToString());
            Same($"the number of {player.Tier}'s scores {place}", found.Length, wanted["scores"].Count);
            for (int k = 0; k < found.Length; k++)
            {
                string action = Plain.Text(texts.Of(record["legal"][k].Long));
                Same($"{player.Tier}'s scores {place}, for {action}", found[k], wanted["scores"][k].Value);
            }
        }

        static Position<Json, long> Recorded(Json record)
        {
            var rules = new Rules<Json, long>
            {
                ToMove = state => state["seat"].Int,
                LegalActions = state => state["legal"].Longs,
                ActionFeatures = state => state["features"].Items,
                ActionName = (state, action) =>
                    state["names"][Array.IndexOf(state["legal"].Longs, action)].Text,
                Observation = (state, seat) => state["observation"].Value,
                Grid = state => state["grid"].Items,
                Scores = state => state["points"].Items,
            };
            return new Position<Json, long>(rules, record, SeatingOf(record));
        }

        static Seating SeatingOf(Json record) => SeatingOf(record["tiers"][0]["name"].Text, record["board"].Text);

        static Position<TState, TAction> Replayed<TState, TAction>(
            Json record, MoveTexts texts, Rules<TState, TAction> rules, Func<object, long, TState> newState)
            where TState : class
        {
            object board = record["board"].Value is string ? record["board"].Value : record["board"].Int;
            var position = new Position<TState, TAction>(rules, newState(board, record["chance"].Long), SeatingOf(record));
            long[] moves = record["moves"].Longs;
            for (int ply = 0; ply < moves.Length; ply++)
            {
                TAction[] legal = position.ToMove() == null ? new TAction[0] : position.Legal();
                int index = Array.FindIndex(legal, action => ActionNumber(action) == moves[ply]);
                if (index < 0)
                    throw new InvalidDataException(
                        $"your rules don't allow move {ply + 1} ({Plain.Text(texts.Of(moves[ply]))}), " +
                        PlaceOf(record, texts));
                position.Play(legal[index]);
            }
            CheckRules(position, record, texts);
            return position;
        }

        static void CheckRules<TState, TAction>(Position<TState, TAction> position, Json record, MoveTexts texts)
            where TState : class
        {
            string place = PlaceOf(record, texts);
            int seat = record["seat"].Int;
            Same($"your ToMove() {place}", position.ToMove(), seat);
            object[] found = Array.ConvertAll(position.Legal(), action => texts.OfOwn(action));
            object[] legal = Array.ConvertAll(record["legal"].Longs, texts.Of);
            Same($"your LegalActions() {place}", found, legal);
            double[][] rows = position.Features(legal.Length), features = Plain.Rows(record["features"].Items);
            for (int k = 0; k < rows.Length; k++)
                if (!rows[k].Select(FeatureCount).SequenceEqual(features[k].Select(FeatureCount)))
                    Same($"your ActionFeatures() {place}, for {Plain.Text(legal[k])}", rows[k], features[k]);
            if (record["observation"].Exists)
                Same($"your Observation() {place}", position.View(seat), record["observation"].Value);
            if (record["grid"].Exists) Same($"your Grid() {place}", position.Grid(), record["grid"].Value);
        }

        static string PlaceOf(Json record, MoveTexts texts) =>
            $"on board {record["board"].Text}, from seed {record["chance"].Text}, " +
            $"after the moves {Shown(Plain.Of(record["moves"].Longs.Select(texts.Of)))}";

        /// <summary>Moves as messages show them: by their text, unless they are integers.</summary>
        sealed class MoveTexts
        {
            readonly Dictionary<long, string> byNumber;

            public MoveTexts(Json data)
            {
                byNumber = data.Keys.ToDictionary(key => long.Parse(key, CultureInfo.InvariantCulture), key => data[key].Text);
            }

            public object Of(long number) => byNumber.TryGetValue(number, out string text) ? text : (object)number;

            /// <summary>Returns how messages show one of the client's own moves, which the vectors may lack.</summary>
            public object OfOwn(object action)
            {
                if (!Plain.IsInteger(action)) byNumber[ActionNumber(action)] = Plain.Text(action);
                return Of(ActionNumber(action));
            }
        }

        static void Same(string what, object found, object wanted)
        {
            string ours = Shown(Plain.Of(found)), theirs = Shown(Plain.Of(wanted));
            if (ours != theirs) throw new InvalidDataException($"{what}: {ours}, and not {theirs}");
        }

        /// <summary>Plain data as text. The order of keys means nothing, nor does a null field.</summary>
        static string Shown(object value)
        {
            if (value == null) return "null";
            if (value is string text) return "\"" + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
            if (value is List<object> items) return "[" + string.Join(",", items.Select(Shown)) + "]";
            if (value is Dictionary<string, object> fields)
            {
                var keys = fields.Keys.Where(key => fields[key] != null)
                    .OrderBy(key => key, StringComparer.Ordinal);
                return "{" + string.Join(",", keys.Select(key => Shown(key) + ":" + Shown(fields[key]))) + "}";
            }
            return (double)value == 0 ? "0" : ((double)value).ToString("G17", CultureInfo.InvariantCulture);
        }
    }
}
