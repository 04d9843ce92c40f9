interface Timed {
  readonly at: number;
  /** Breaks ties. */
  readonly order: number;
}

const isBefore = (one: Timed, other: Timed) => (one.at - other.at || one.order - other.order) < 0;

/** A binary heap, earliest first. */
export class Agenda<Entry extends Timed> {
  readonly #heap: Entry[] = [];

  get first(): Entry | undefined {
    return this.#heap[0];
  }

  add(entry: Entry): void {
    const heap = this.#heap;
    let place = heap.length;
    while (place > 0) {
      const above = (place - 1) >> 1;
      const parent = heap[above] as Entry;
      if (isBefore(parent, entry)) break;
      heap[place] = parent;
      place = above;
    }
    heap[place] = entry;
  }

  dropFirst(): void {
    const heap = this.#heap;
    const last = heap.pop();
    if (!last || heap.length === 0) return;
    let place = 0;
    for (let below = 1; below < heap.length; below = 2 * place + 1) {
      const right = heap[below + 1];
      if (right && isBefore(right, heap[below] as Entry)) below++;
      const child = heap[below] as Entry;
      if (isBefore(last, child)) break;
      heap[place] = child;
      place = below;
    }
    heap[place] = last;
  }
}
