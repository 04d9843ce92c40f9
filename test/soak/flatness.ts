import { median } from '../../bench/support/numbers.ts';

export interface Minute {
  readonly residentMb: number;
  readonly heapMb: number;
  readonly medianMs: number;
  readonly p99Ms: number;
}

/** How far a figure may rise. Only the live heap is free of noise, so it is held the tightest. */
const allowances: Record<keyof Minute, (early: number) => number> = {
  heapMb: (early) => early * 1.1,
  residentMb: (early) => early * 1.25,
  medianMs: (early) => early * 1.5 + 2,
  p99Ms: (early) => early * 2 + 50,
};

/** The figures whose median over the last third of a run is too far above that of the first. */
export function risesIn(minutes: readonly Minute[]): string[] {
  const third = Math.ceil(minutes.length / 3);
  return Object.entries(allowances).flatMap(([name, allowed]) => {
    const figures = minutes.map((minute) => minute[name as keyof Minute]);
    const [early, late] = [median(figures.slice(0, third)), median(figures.slice(-third))];
    return late <= allowed(early)
      ? []
      : `${name} rose from ${early.toFixed(1)} to ${late.toFixed(1)}`;
  });
}
