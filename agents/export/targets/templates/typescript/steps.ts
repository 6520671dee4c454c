
// ---- Work in small steps, so that a page need not freeze. The blocking calls take the very same steps. ----

/** Each call does a little of some work, such as one simulation, and returns its result once there is one. */
type Steps<T> = () => T | undefined;

/** Take the steps of `first`, and then those that `next` makes of its result. */
function andThen<T, U>(first: Steps<T>, next: (result: T) => Steps<U>): Steps<U> {
  let rest: Steps<U> | undefined;
  return () => {
    if (rest) return rest();
    const result = first();
    if (result !== undefined) rest = next(result);
    return undefined;
  };
}

function finish<T>(steps: Steps<T>): T {
  for (;;) {
    const result = steps();
    if (result !== undefined) return result;
  }
}

/** A move or an analysis that is worked out a slice at a time. Leave your state as it is, until it is done or cancelled. */
export class Thinking<T> {
  /** This is undefined until the work is done, and stays so if it is cancelled. */
  result: T | undefined = undefined;
  private steps: Steps<T> | null;

  constructor(steps: () => T | undefined) {
    this.steps = steps;
  }

  /** Work for about this long, and for at least one step. Return true if there is no more to do. */
  advance(milliseconds: number): boolean {
    const end = Date.now() + milliseconds;
    try {
      while (this.steps) {
        const result = this.steps();
        if (result !== undefined) [this.result, this.steps] = [result, null];
        else if (Date.now() >= end) return false;
      }
      return true;
    } catch (error) {
      this.cancel();
      throw error;
    }
  }

  cancel(): void {
    this.result = undefined;
    this.steps = null;
  }

  /** Work in slices of this length between the page's other tasks. The promise gives undefined if it is cancelled. */
  inSlices(milliseconds = 5): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      const later = () => (globalThis as any).setTimeout(slice);
      const slice = () => {
        try {
          if (this.advance(milliseconds)) resolve(this.result);
          else later();
        } catch (error) {
          reject(error);
        }
      };
      later();
    });
  }
}
