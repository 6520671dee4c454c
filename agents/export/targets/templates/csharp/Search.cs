// A network's search. Values are in parts of 4096, for the seat that takes an edge.
//
// Values are backed up for one side, the viewpoint, and with two sides the other's is the negative. With more, the tree
// holds only the searching side's choices, and between those the other seats play the network's best moves.
namespace Ladderproof
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    public static partial class Tiers
    {
        sealed class SearchStyle
        {
            /// <summary>The game has no luck, no secrets and at most two sides, so that search can prove a result.</summary>
            public readonly bool Exact;
            public readonly long Exploration, Softness, Trust, Won;
            readonly long win, margin, usual;

            public SearchStyle(Json data)
            {
                Exact = data["exact"].Long != 0;
                Exploration = data["exploration"].Long;
                Softness = data["softness"].Long;
                Trust = data["trust"].Long;
                Won = data["won"].Long;
                win = data["win"].Long;
                margin = data["margin"].Long;
                usual = data["usual"].Long;
            }

            /// <summary>What a finished game is worth to the seat's side.</summary>
            public long Payoff<TState, TAction>(Position<TState, TAction> end, int seat) where TState : class
            {
                double lead = margin > 0 ? end.Lead(seat) : 0;
                decimal thousandths = (long)Math.Min(Math.Abs(lead) * 1000 + 0.5, 1L << 62);
                long part = (long)Math.Min(thousandths * margin / usual, 64 * 4096);
                int sign = lead > 0 ? 1 : -1, rivals = end.Seating.Sides - 1;
                if (win == 0) return sign * part;
                Ending ending = end.Ending();
                int outcome = (int)ending.OutcomeFor(seat);
                if (rivals == 0) return outcome * win + sign * part;
                long cappedLead = sign * Math.Min(part, 2 * margin);
                if (rivals == 1) return outcome * win + (outcome * lead > 0 ? cappedLead : 0);
                // A win alone is worth "win", and an even part of the pot nothing.
                long taken = win * end.Seating.Sides * ending.PointsFor(seat) / end.Seating.Pot;
                return taken / rivals - win / rivals + cappedLead;
            }
        }

        /// <summary>A search runs so many simulations, the first of which give each of the root's moves the least visits.</summary>
        struct Effort
        {
            public int Simulations, LeastVisits;
        }

        sealed class Search<TState, TAction> where TState : class
        {
            const long Certainty = 32768;

            /// <summary>With more than two sides, a simulation gives up after so many moves in a row by the others.</summary>
            const int MostReplies = 64;

            sealed class Node
            {
                public Position<TState, TAction> Position;
                public Edge Above;
                public Edge[] Edges;
                public long Visits;

                /// <summary>1 if the mover is on the viewpoint's side, and otherwise -1.</summary>
                public int Sign;
            }

            sealed class Edge
            {
                public Node Owner;
                public TAction Action;
                public long Prior, Guess, Total, Visits;
                public long? Proof;

                // An exact search has one child. Another has one for each thing that the next seat sees.
                public Node Child;
                public Dictionary<string, Node> Children;
            }

            readonly SearchStyle style;
            readonly Network network;
            readonly long stream;
            readonly Seating seating;
            readonly int viewpoint;
            readonly Effort effort;
            readonly Node root;

            public Search(SearchStyle style, Network network, Position<TState, TAction> start, long stream, Effort effort)
            {
                this.style = style;
                this.network = network;
                this.stream = stream;
                this.effort = effort;
                seating = start.Seating;
                viewpoint = seating.Sides == 2 ? 0 : start.ToMove().Value;
                TAction[] legal = start.Legal();
                root = Grow(start, legal, network.Encoder.Look(start, legal), null);
            }

            /// <summary>Runs one simulation, or returns false if there are no more to run.</summary>
            public bool Step()
            {
                if (root.Visits >= effort.Simulations || ProofOf(root) != null) return false;
                Simulate();
                return true;
            }

            public Judgement Result(bool varies)
            {
                long? proof = ProofOf(root);
                // While a tier varies its moves, their values count for more than their visits.
                int factor = varies ? 8 : 1;
                long[] logits = Array.ConvertAll(root.Edges, edge => factor * ValueOf(edge) + Bonus(edge, proof, factor));
                return new Judgement { Logits = logits, Values = Array.ConvertAll(root.Edges, ValueOf) };
            }

            long Bonus(Edge edge, long? proof, int factor)
            {
                if (proof != null) return edge.Proof == proof ? Certainty : 0;
                return edge.Proof <= -style.Won ? -Certainty : Certainty / factor * edge.Visits / root.Visits;
            }

            void Simulate()
            {
                for (Node node = root; node != null;)
                {
                    Edge edge = Select(node);
                    if (edge.Proof != null)
                    {
                        BackUp(edge, node.Sign * edge.Proof.Value, null);
                        return;
                    }
                    node = edge.Child ?? Follow(edge);
                }
            }

            /// <summary>Plays an edge. Returns the node to go on from, or null once it has a value.</summary>
            Node Follow(Edge edge)
            {
                var position = edge.Owner.Position;
                if (style.Exact || edge.Owner == root) position = position.Copy(Draw(stream, root.Visits));
                position.Play(edge.Action);
                if (seating.Sides > 2 && !PlayReplies(position))
                {
                    BackUp(edge, edge.Guess, null);
                    return null;
                }
                if (position.ToMove() == null)
                {
                    long value = style.Payoff(position, viewpoint);
                    BackUp(edge, value, style.Exact ? value : (long?)null);
                    return null;
                }
                TAction[] legal = position.Legal();
                Sight sight = network.Encoder.Look(position, legal);
                if (style.Exact)
                {
                    edge.Child = Grow(position, legal, sight, edge);
                    return null;
                }
                if (edge.Children == null) edge.Children = new Dictionary<string, Node>();
                string key = sight.Key();
                if (edge.Children.TryGetValue(key, out Node child)) child.Position = position;
                else edge.Children[key] = Grow(position, legal, sight, edge);
                return child;
            }

            /// <summary>Plays the other sides' best moves in place. Returns false if they still move after MostReplies.</summary>
            bool PlayReplies(Position<TState, TAction> position)
            {
                for (int count = 0; position.ToMove() is int mover && seating.AreRivals(mover, viewpoint); count++)
                {
                    if (count == MostReplies) return false;
                    TAction[] legal = position.Legal();
                    long[] logits = network.Judge(network.Encoder.Look(position, legal)).Logits;
                    position.Play(legal[Array.IndexOf(logits, logits.Max())]);
                }
                return true;
            }

            Node Grow(Position<TState, TAction> position, TAction[] legal, Sight sight, Edge above)
            {
                Judgement judgement = network.Judge(sight);
                var node = new Node { Position = position, Above = above, Sign = seating.AreRivals(sight.Seat, viewpoint) ? -1 : 1 };
                node.Edges = new Edge[legal.Length];
                long best = judgement.Logits.Max(), softTotal = 0, sharpTotal = 0, value = 0;
                for (int k = 0; k < legal.Length; k++)
                {
                    long gap = best - judgement.Logits[k], guess = judgement.Values[k];
                    long soft = Odds(gap / style.Softness) >> 14, sharp = Odds(gap / 16) >> 14;
                    node.Edges[k] = new Edge { Owner = node, Action = legal[k], Prior = soft, Guess = guess };
                    softTotal += soft;
                    sharpTotal += sharp;
                    value += sharp * guess;
                }
                foreach (Edge edge in node.Edges) edge.Prior = edge.Prior * 65536 / softTotal;
                BackUp(above, node.Sign * FloorDivide(value, sharpTotal), null);
                return node;
            }

            Edge Select(Node node)
            {
                long reach = style.Exploration * (long)Math.Sqrt(65536 * (node.Visits + 1));
                long most = long.MinValue;
                Edge best = null;
                foreach (Edge edge in node.Edges)
                {
                    if (node.Above == null && edge.Proof == null && edge.Visits < effort.LeastVisits) return edge;
                    long doubt = edge.Proof == null ? ((reach * edge.Prior) >> 24) / (edge.Visits + 1) : 0;
                    long promise = ValueOf(edge) + doubt;
                    if (promise <= most) continue;
                    most = promise;
                    best = edge;
                }
                return best;
            }

            /// <summary>The value and the proof are for the viewpoint.</summary>
            void BackUp(Edge from, long value, long? proof)
            {
                for (Edge edge = from; edge != null; edge = edge.Owner.Above)
                {
                    int sign = edge.Owner.Sign;
                    edge.Total += sign * value;
                    edge.Visits++;
                    edge.Owner.Visits++;
                    if (proof == null) continue;
                    edge.Proof = sign * proof;
                    proof = ProofOf(edge.Owner);
                    if (proof != null) proof = sign * (proof - Math.Sign(proof.Value));
                }
            }

            long ValueOf(Edge edge) =>
                edge.Proof ?? FloorDivide(edge.Total + style.Trust * edge.Guess, edge.Visits + style.Trust);

            long? ProofOf(Node node)
            {
                long best = long.MinValue;
                bool isOpen = false;
                foreach (Edge edge in node.Edges)
                {
                    if (edge.Proof == null) isOpen = true;
                    else best = Math.Max(best, edge.Proof.Value);
                }
                return isOpen && best < style.Won ? (long?)null : best;
            }
        }
    }
}
