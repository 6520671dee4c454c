// Run.cs's task "tell". As a part of the class, it can use the export's JSON reader.
namespace Ladderproof
{
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;

    public static partial class Tiers
    {
        public static string PlayCases(string folder, bool listens)
        {
            var told = new List<string>();
            if (listens) OnUnknown = unknown => told.Add($"{unknown.Tier}, {unknown.Kind}: {unknown.Text}");
            var rules = new Rules<Json, object>
            {
                ToMove = state => state["seat"].Int,
                LegalActions = LegalIn,
                ActionFeatures = state => state["features"].Items,
                ActionName = (state, action) => state["names"][LegalIn(state).IndexOf(action)].Text,
                Observation = (state, seat) => state["observation"].Value,
                Scores = state => state["points"].Items,
            };
            var cases = new List<object>();
            foreach (Json each in Json.Parse(File.ReadAllText(Path.Combine(folder, "cases.json"))).Each())
            {
                told = new List<string>();
                object action = ChooseAction(each["tier"].Text, each["board"].Text, rules, each, 0, 0);
                cases.Add(new { move = LegalIn(each).IndexOf(action), told });
            }
            return Shown(Plain.Of(new { cases }));
        }

        static List<object> LegalIn(Json state) =>
            state["legal"].Each().Select(action => action.Value is string ? action.Value : action.Long).ToList();
    }
}
