// Work in small steps, so that a frame need not freeze. The blocking calls take the very same steps.
namespace Ladderproof
{
    using System;
    using System.Diagnostics;
    using System.Threading;
    using System.Threading.Tasks;

    /// <summary>Each call does a little of some work, such as one simulation, and returns true once there is a result.</summary>
    delegate bool Steps<T>(out T result);

    /// <summary>
    /// A move or an analysis that is worked out in slices, or on another thread.
    /// Leave your state as it is, until that is done or cancelled.
    /// </summary>
    public sealed class Thinking<T>
    {
        readonly Steps<T> steps;
        volatile bool isDone, isCancelled;
        T result;

        internal Thinking(Steps<T> steps) { this.steps = steps; }

        /// <summary>Throws unless the work is done, and was not cancelled.</summary>
        public T Result
        {
            get
            {
                if (isCancelled) throw new OperationCanceledException();
                if (!isDone) throw new InvalidOperationException("there is no result yet: call Advance() until it returns true");
                return result;
            }
        }

        /// <summary>Works for about this long, and for at least one step. Returns true if there is no more to do.</summary>
        public bool Advance(double milliseconds)
        {
            var clock = Stopwatch.StartNew();
            try
            {
                while (!isDone && !isCancelled)
                {
                    isDone = steps(out result);
                    if (clock.Elapsed.TotalMilliseconds >= milliseconds) break;
                }
            }
            catch
            {
                Cancel();
                throw;
            }
            return isDone || isCancelled;
        }

        /// <summary>Any thread may call this. A step that is under way on another one still finishes.</summary>
        public void Cancel() => isCancelled = true;

        /// <summary>Does the rest on the thread pool, from which your rules are then called.</summary>
        public Task<T> InBackground(CancellationToken cancellation = default(CancellationToken)) => Task.Run(() =>
        {
            using (cancellation.Register(Cancel)) Advance(double.PositiveInfinity);
            cancellation.ThrowIfCancellationRequested();
            return Result;
        }, cancellation);
    }

    public static partial class Tiers
    {
        static Steps<T> OneStep<T>(Func<T> work) => (out T result) =>
        {
            result = work();
            return true;
        };

        /// <summary>Takes a step for as long as it returns true, and then works out the result.</summary>
        static Steps<T> Repeated<T>(Func<bool> step, Func<T> finish) => (out T result) =>
        {
            bool goesOn = step();
            result = goesOn ? default(T) : finish();
            return !goesOn;
        };

        /// <summary>Takes the first steps, and then those that are made of their result.</summary>
        static Steps<U> AndThen<T, U>(Steps<T> first, Func<T, Steps<U>> next)
        {
            Steps<U> rest = null;
            return (out U result) =>
            {
                if (rest != null) return rest(out result);
                T found;
                if (first(out found)) rest = next(found);
                result = default(U);
                return false;
            };
        }

        static Steps<U> Mapped<T, U>(Steps<T> first, Func<T, U> change) =>
            AndThen<T, U>(first, found => OneStep(() => change(found)));

        static T Finish<T>(Steps<T> steps)
        {
            T result;
            while (!steps(out result)) { }
            return result;
        }
    }
}
