import { describe, expect, it } from 'vitest';
import {
  ampleCapacityChecks,
  invariantChecks,
  soldStays,
  type Check,
} from '../../bench/replay/checks.ts';
import { planReplay, type Plan } from '../../bench/replay/plan.ts';
import type { ReadBack } from '../../bench/replay/replay.ts';
import { countChanged, reportChecks, type Reports } from '../../bench/replay/reports.ts';
import {
  centsKept,
  faultChecks,
  transactionsIn,
  withFaults,
} from '../../bench/replay/settlement.ts';
import { dateOf, datesOf, dayOf, nightsOf } from '../../bench/support/days.ts';

const stays = [
  { from: '2030-01-30', to: '2030-02-02', cancelled: false },
  { from: '2030-01-31', to: '2030-02-01', cancelled: false },
  { from: '2030-02-02', to: '2030-02-03', cancelled: true },
].map(({ from, to, cancelled }, line) => ({
  line,
  hotel: 'Seaview',
  room: 'Double',
  from: dayOf(from),
  to: dayOf(to),
  cancelled,
}));

/** What a server would show if the stays ended with these statuses, and its books agreed. */
function readBack(plan: Plan, statuses: string[]): ReadBack {
  const confirmed = plan.stays.filter(({ line }) => statuses[line] === 'confirmed');
  const sold = (day: number) => confirmed.filter(({ from, to }) => from <= day && day < to).length;
  return {
    refused: 0,
    newDeadLetters: 0,
    moneyTaken: confirmed.reduce((sum, { total }) => sum + total, 0),
    bookings: plan.stays.map((stay) => ({
      id: stay.bookingId,
      status: statuses[stay.line] ?? 'requested',
      failureReason: statuses[stay.line] === 'failed' ? 'soldOut' : undefined,
      items: [{ offerId: stay.offer.id, quantity: 1, ...datesOf(stay) }],
      total: { amount: stay.total },
    })),
    availability: new Map(
      plan.offers.map(({ id, capacity, season }) => [
        id,
        nightsOf(season).map((d) => ({ date: dateOf(d), capacity, available: capacity - sold(d) })),
      ]),
    ),
  };
}

const failing = (checks: Check[]) => checks.filter(([, a, b]) => a !== b).map(([name]) => name);

describe('a replay with rooms for everyone', () => {
  const plan = planReplay(stays, 'run');

  it('counts its figures from the file, and finds them on a correct server', () => {
    const api = readBack(plan, ['confirmed', 'confirmed', 'cancelled']);
    const checks = ampleCapacityChecks(plan, api);
    expect(Object.fromEntries(checks)).toMatchObject({
      'Confirmed and kept': 2,
      'Confirmed, then cancelled': 1,
      'Room nights kept': 4,
      'Rooms taken on the fullest night': 2,
      "Stays that cross a month's end": 1,
      'Nights of the longest stay': 3,
    });
    expect(failing([...checks, ...invariantChecks(plan, api)])).toEqual([]);
  });

  it('notices a lost cancellation', () => {
    const api = readBack(plan, ['confirmed', 'confirmed', 'confirmed']);
    expect(failing(ampleCapacityChecks(plan, api))).toContain('Room nights kept');
  });
});

describe('a replay with too few rooms', () => {
  const plan = planReplay(stays, 'run', 1);
  const ended = (...statuses: string[]) => readBack(plan, statuses);
  const correct = ended('confirmed', 'failed', 'cancelled');

  it('accepts either winner of the last room', () => {
    expect(failing(invariantChecks(plan, correct))).toEqual([]);
    expect(failing(invariantChecks(plan, ended('failed', 'confirmed', 'cancelled')))).toEqual([]);
  });

  it.each<[string, ReadBack]>([
    ['Nights oversold', ended('confirmed', 'confirmed', 'cancelled')],
    ['Bookings settled', ended('confirmed', 'compensating', 'cancelled')],
    ['Bookings with a wrong outcome or price', ended('confirmed', 'failed', 'failed')],
    ['Cents taken, against totals confirmed and fees', { ...correct, moneyTaken: 1 }],
    [
      'Nights where availability and bookings differ',
      { ...correct, availability: ended('confirmed', 'failed', 'confirmed').availability },
    ],
  ])('fails the check "%s" when it should', (name, api) => {
    expect(failing(invariantChecks(plan, api))).toContain(name);
  });
});

describe("a replay's reports", () => {
  const plan = planReplay(stays, 'run', 1);
  const sold = soldStays(plan, readBack(plan, ['confirmed', 'failed', 'cancelled']));
  const earlierDay = { currency: 'EUR', confirmed: 1, cancelled: 0, gross: 5, refunded: 0, net: 5 };
  const before: Reports = { revenue: [earlierDay], failures: [], nights: [], offers: [] };
  const sales = { confirmed: 2, cancelled: 1, gross: 24_000, refunded: 6000, net: 18_000 };
  const nights = (...taken: number[]) =>
    taken.map((taken, night) => ({
      date: dateOf(dayOf('2030-01-30') + night),
      capacity: 1,
      taken,
    }));
  const correct: Reports = {
    revenue: [earlierDay, { currency: 'EUR', ...sales }],
    failures: [{ reason: 'soldOut', count: 1 }],
    nights: nights(1, 1, 1, 0),
    offers: [{ offerId: 'run-offer-0', taken: 3 }],
  };

  it('pass when they have gained what was sold', () => {
    expect(failing(reportChecks(plan, sold, before, correct))).toEqual([]);
    expect(countChanged(correct, structuredClone(correct))).toBe(0);
  });

  it.each<[string, Partial<Reports>]>([
    ['Revenue: net cents', { revenue: [earlierDay, { currency: 'EUR', ...sales, net: 24_000 }] }],
    ['Failures: for other reasons', { failures: [{ reason: 'timeout', count: 1 }] }],
    ['Occupancy: nights that differ', { nights: nights(0, 1, 1, 1) }],
    ['  Double', { offers: [] }],
  ])('fail the check "%s" when they should', (name, fault) => {
    const wrong = { ...correct, ...fault };
    expect(failing(reportChecks(plan, sold, before, wrong))).toContain(name);
    expect(countChanged(correct, wrong)).toBe(1);
  });
});

describe("a replay's settlement file", () => {
  const transactions = transactionsIn(
    [
      'transaction_id,reference,type,amount,currency,date',
      ...['a', 'b', 'c', 'd'].map((id) => `txn-${id},${id},charge,19.99,EUR,2030-01-01`),
      'txn-e,a.cancellation,refund,0.05,EUR,2030-01-01',
    ].join('\n'),
  );
  const { file = '', planted = [] } = withFaults(transactions) ?? {};

  it('is summed in cents, less its refunds', () => {
    expect(centsKept(transactions)).toBe(4 * 1999 - 5);
  });

  it('gets a fault of each kind, on the line that is expected to break', () => {
    const lines = file.split('\n');
    expect(planted.map(({ kind, line }) => [kind, line && lines[line - 1]])).toEqual([
      ['amount', 'txn-b,b,charge,119.99,EUR,2030-01-01'],
      ['currency', 'txn-c,c,charge,19.99,USD,2030-01-01'],
      ['duplicate', lines[1]],
      ['onlyTheirs', 'txn_unknown,unknown,charge,19.99,EUR,2030-01-01'],
      ['onlyOurs', undefined],
    ]);
    expect(file).not.toContain('txn-d');
  });

  it('passes only if exactly those are found', () => {
    const stray = { kind: 'amount', line: 2, reference: 'a' };
    expect(failing(faultChecks(planted, planted.toReversed()))).toEqual([]);
    expect(failing(faultChecks(planted, [stray, ...planted.slice(1)]))).toEqual([
      'Planted: amount',
      'Breaks that were not planted',
    ]);
  });
});
