import { figure, printTable } from './support/terminal.ts';

/** A figure and its bound. The figure is NaN if it could not be measured. */
export interface Target {
  readonly name: string;
  readonly value: number;
  readonly relation: '≥' | '≤';
  readonly bound: number;
}

/** How far apart two times may be and still count as the same. */
export const sameWithin = 1.5;

export const atLeast = (bound: number, name: string, value = NaN): Target => ({
  name,
  value,
  relation: '≥',
  bound,
});

export const atMost = (bound: number, name: string, value = NaN): Target => ({
  name,
  value,
  relation: '≤',
  bound,
});

export const ratio = <Key extends string>(
  key: Key,
  one?: Record<Key, number>,
  other?: Record<Key, number>,
): number => (one && other ? one[key] / other[key] : NaN);

function verdictOf({ value, relation, bound }: Target): string {
  if (Number.isNaN(value)) return 'not measured';
  return (relation === '≥' ? value >= bound : value <= bound) ? 'met' : 'MISSED';
}

export function printTargets(targets: readonly Target[]): void {
  printTable(
    ['', 'Measured', 'Target', ''],
    targets.map((target) => [
      target.name,
      figure(target.value, 2),
      `${target.relation} ${target.bound}`,
      verdictOf(target),
    ]),
  );
}
