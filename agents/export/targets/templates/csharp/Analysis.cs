// Hints, the chance of winning, and the review of a game. They use only what the seat can see.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    /// <summary>A legal move, with the mover's chance of winning after it.</summary>
    public struct RatedMove<TAction>
    {
        public TAction Action;
        public double Chance;
    }

    public sealed class Analysis<TAction>
    {
        /// <summary>The mover's chance of winning, from 0 to 1. A draw between two counts as half.</summary>
        public double Chance => Moves[0].Chance;

        /// <summary>The legal moves, best first. The first is the hint.</summary>
        public IReadOnlyList<RatedMove<TAction>> Moves { get; internal set; }

        /// <summary>The game is so far gone that a tier in this seat would resign.</summary>
        public bool Resigns { get; internal set; }

        /// <summary>The chances were calibrated on games. Otherwise they are only the network's own opinion.</summary>
        public bool Measured { get; internal set; }
    }

    /// <summary>A move at which a person's game turned: it lowered their chance from Before to After.</summary>
    public struct TurningPoint<TAction>
    {
        /// <summary>The move's index among those that were reviewed.</summary>
        public int Turn;
        public TAction Action, Better;
        public double Before, After;
    }

    public static partial class Tiers
    {
        /// <summary>A review names at most so many moves, each of which lost at least so many thousandths of a chance.</summary>
        const int MostTurningPoints = 3, LeastLoss = 100;

        /// <summary>Judges the position for the seat to move, or where seats choose at once, for the given one.</summary>
        public static Analysis<TAction> Analyse<TState, TAction>(
            object board, Rules<TState, TAction> rules, TState state, long seed, int? seat = null)
            where TState : class
        {
            Thinking<Analysis<TAction>> thinking = StartAnalysis(board, rules, state, seed, seat);
            thinking.Advance(double.PositiveInfinity);
            return thinking.Result;
        }

        /// <summary>Begins what Analyse does, to be carried on in slices or on another thread.</summary>
        public static Thinking<Analysis<TAction>> StartAnalysis<TState, TAction>(
            object board, Rules<TState, TAction> rules, TState state, long seed, int? seat = null)
            where TState : class
        {
            Analyst analyst = DialOn(board).Analyst
                ?? throw new InvalidOperationException("Analyse() needs a tier that is a network from `build` or `train elite`");
            var position = new Position<TState, TAction>(rules, state, SeatingOf(Names[0], board));
            position.TurnTo(seat);
            return new Thinking<Analysis<TAction>>(analyst.Analyse(position, seed));
        }

        /// <summary>The worst moves of a game, in their order. Give what Analyse said before each move, and the moves.</summary>
        public static IReadOnlyList<TurningPoint<TAction>> Review<TAction>(
            IReadOnlyList<Analysis<TAction>> analyses, IReadOnlyList<TAction> actions)
        {
            if (analyses.Count != actions.Count)
                throw new ArgumentException($"there are {analyses.Count} analyses for {actions.Count} moves: give one for each");
            var points = new List<TurningPoint<TAction>>();
            for (int turn = 0; turn < actions.Count; turn++)
            {
                IReadOnlyList<RatedMove<TAction>> moves = analyses[turn].Moves;
                int made = moves.Select(move => ActionNumber(move.Action)).ToList().IndexOf(ActionNumber(actions[turn]));
                if (made < 0) throw new ArgumentException($"turn {turn}: {Plain.Text(actions[turn])} is not among the moves of its analysis");
                points.Add(new TurningPoint<TAction>
                {
                    Turn = turn, Action = actions[turn], Better = moves[0].Action, Before = moves[0].Chance, After = moves[made].Chance,
                });
            }
            Func<TurningPoint<TAction>, double> loss = point => Math.Round(1000 * (point.Before - point.After));
            return points.Where(point => loss(point) >= LeastLoss).OrderByDescending(loss)
                .Take(MostTurningPoints).OrderBy(point => point.Turn).ToArray();
        }

        /// <summary>The network that analyses positions on a board.</summary>
        sealed class Analyst
        {
            /// <summary>A tier resigns where its chance is no more than this many thousandths.</summary>
            const int Hopeless = 20;

            public readonly int Simulations;
            readonly string tier, board;
            readonly bool isMeasured;

            /// <summary>These are the points of its curve: values, and the chances that they stand for, in thousandths.</summary>
            readonly long[] values, chances;

            public Analyst(Json data, string board)
            {
                this.board = board;
                tier = data["tier"].Text;
                Simulations = data["simulations"].Int;
                isMeasured = data["measured"].Int != 0;
                values = data["curve"].Each(point => point[0].Long);
                chances = data["curve"].Each(point => point[1].Long);
            }

            public Steps<Analysis<TAction>> Analyse<TState, TAction>(Position<TState, TAction> position, long seed)
                where TState : class
            {
                TAction[] legal = position.Legal();
                // Half of the simulations are shared out evenly, so that bad moves are judged too.
                var effort = new Effort { Simulations = Simulations, LeastVisits = Simulations / 2 / legal.Length };
                Steps<Judgement> judged = PlayerOf(tier, board, position.ToMove()).Judge(position, effort, false, Draw(seed, 0));
                return Mapped<Judgement, Analysis<TAction>>(judged, judgement =>
                {
                    var moves = new List<RatedMove<TAction>>();
                    long most = long.MaxValue;
                    foreach (int move in Enumerable.Range(0, legal.Length).OrderByDescending(k => judgement.Logits[k]))
                    {
                        most = Math.Min(most, ChanceOf(judgement.Values[move]));
                        moves.Add(new RatedMove<TAction> { Action = legal[move], Chance = most / 1000.0 });
                    }
                    bool resigns = isMeasured && moves[0].Chance <= Hopeless / 1000.0;
                    return new Analysis<TAction> { Moves = moves, Resigns = resigns, Measured = isMeasured };
                });
            }

            long ChanceOf(long value)
            {
                int above = Array.FindIndex(values, known => known > value), below = above - 1;
                if (above <= 0) return above == 0 ? chances[0] : chances.Last();
                return chances[below] + (value - values[below]) * (chances[above] - chances[below]) / (values[above] - values[below]);
            }
        }
    }
}
