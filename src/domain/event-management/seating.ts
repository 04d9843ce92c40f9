type Run = readonly [first: number, last: number];

export interface Headcount {
  readonly registered: number;
  readonly waitlisted: number;
}

/**
 * Places are numbered from 1 in order of arrival. A live place is seated unless it is waiting, so
 * nothing is kept for an attendee, and a waitlist that nobody has left is two numbers.
 */
export interface Seating extends Headcount {
  readonly lastPlace: number;
  /** In order. */
  readonly waiting: readonly Run[];
}

export interface Place {
  readonly place: number;
  readonly isSeated: boolean;
}

/** Seats the `count` places that were waiting from `first` to `last`. */
export interface Promotion {
  readonly first: number;
  readonly last: number;
  readonly count: number;
}

export const noSeating: Seating = { registered: 0, waitlisted: 0, lastPlace: 0, waiting: [] };

/** For a place that has not been given up. */
export function isSeated({ waiting: [head] }: Seating, place: number): boolean {
  return !head || place < head[0];
}

export function nextPlace(seating: Seating, capacity: number): Place {
  const { lastPlace, registered, waitlisted } = seating;
  return { place: lastPlace + 1, isSeated: waitlisted === 0 && registered < capacity };
}

export function promotionFor(seating: Seating, capacity: number): Promotion | undefined {
  const count = Math.min(capacity - seating.registered, seating.waitlisted);
  const [head] = seating.waiting;
  if (!head || count <= 0) return undefined;
  let left = count;
  for (const [first, last] of seating.waiting) {
    if (first + left - 1 <= last) return { first: head[0], last: first + left - 1, count };
    left -= last - first + 1;
  }
  throw new Error('The waitlist is shorter than its count.');
}

export function counted(before: Headcount, isSeated: boolean, by: number): Headcount {
  const { registered, waitlisted } = before;
  return isSeated
    ? { registered: registered + by, waitlisted }
    : { registered, waitlisted: waitlisted + by };
}

export function countedAsPromoted(before: Headcount, { count }: Promotion): Headcount {
  return { registered: before.registered + count, waitlisted: before.waitlisted - count };
}

export function afterTaking(seating: Seating, { place, isSeated }: Place): Seating {
  const waiting = isSeated ? seating.waiting : joined(seating.waiting, place);
  return { ...counted(seating, isSeated, 1), lastPlace: place, waiting };
}

export function afterRelease(seating: Seating, { place, isSeated }: Place): Seating {
  const waiting = isSeated ? seating.waiting : without(seating.waiting, [place, place]);
  return { ...seating, ...counted(seating, isSeated, -1), waiting };
}

export function afterPromotion(seating: Seating, promotion: Promotion): Seating {
  const waiting = without(seating.waiting, [promotion.first, promotion.last]);
  return { ...seating, ...countedAsPromoted(seating, promotion), waiting };
}

function joined(runs: readonly Run[], place: number): Run[] {
  const tail = runs.at(-1);
  return tail?.[1] === place - 1 ? runs.with(-1, [tail[0], place]) : [...runs, [place, place]];
}

function without(runs: readonly Run[], [from, to]: Run): Run[] {
  return runs
    .flatMap(([first, last]): Run[] => [
      [first, Math.min(last, from - 1)],
      [Math.max(first, to + 1), last],
    ])
    .filter(([first, last]) => first <= last);
}
