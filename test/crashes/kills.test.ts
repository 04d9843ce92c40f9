import { expect, it } from 'vitest';
import { risesIn } from '../soak/flatness.ts';
import { temporaryFolder } from '../support/system.ts';
import { killUnderLoad } from './kills.ts';

it('loses and doubles nothing when killed under load', { timeout: 180_000 }, async () => {
  const { verdict, repeats } = await killUnderLoad(temporaryFolder(), 2, () => undefined);
  expect(verdict).toContain('Nothing is wrong.');
  expect(repeats.unanswered).toBeGreaterThan(0);
});

it('fails a soak on a leak, but not on one slow minute', () => {
  const flat = { residentMb: 200, heapMb: 100, medianMs: 10, p99Ms: 50 };
  const minutes = Array.from({ length: 20 }, () => flat);
  expect(risesIn(minutes.with(-1, { ...flat, p99Ms: 5000 }))).toEqual([]);
  expect(risesIn(minutes.map((minute, index) => ({ ...minute, heapMb: 100 + index })))).toEqual([
    'heapMb rose from 103.0 to 116.0',
  ]);
});
