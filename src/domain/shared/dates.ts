import { LRUCache } from 'lru-cache';
import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { groupBy } from './collections.ts';

export const msPerHour = 3_600_000;
export const msPerDay = 24 * msPerHour;

export const date = z.iso.date();

export const timeZone = z
  .string()
  .max(64)
  .refine(isTimeZone, 'Use an IANA time zone, such as Europe/Lisbon')
  .meta({ example: 'Europe/Lisbon' });

/** Local dates: `from` is included and `to` is not. */
export interface Days {
  readonly from: string;
  readonly to: string;
}

/** A check for an object with `from` and `to`. */
export function spansAtMost(days: number): z.core.$ZodCheck<Days> {
  return z.superRefine((range: Days, context) => {
    const count = countDays(range);
    if (count < 1 || count > days) {
      const message = `"to" must be from 1 to ${days} days after "from"`;
      context.addIssue({ code: 'custom', path: ['to'], message });
    }
  });
}

function countDays({ from, to }: Days): number {
  return (Date.parse(to) - Date.parse(from)) / msPerDay;
}

export function addDays(day: string, count: number): string {
  return new Date(Date.parse(day) + count * msPerDay).toISOString().slice(0, 10);
}

export function eachDay(range: Days): string[] {
  return Array.from({ length: countDays(range) }, (_, index) => addDays(range.from, index));
}

/** `YYYY-MM` */
export function monthOf(day: string): string {
  return day.slice(0, 7);
}

export function daysByMonth(range: Days): Map<string, string[]> {
  return groupBy(eachDay(range), monthOf);
}

// Time zone arithmetic is slow, and bookings ask about the same few days again and again.
const instants = new LRUCache<string, number>({
  max: 10_000,
  memoMethod: (local) => Temporal.ZonedDateTime.from(local).epochMilliseconds,
});

/** A time that the clocks skip moves forward, and one that they repeat means its first turn. */
export function instantOf(day: string, time: string, zone: string): number {
  return instants.memo(`${day}T${time}[${zone}]`);
}

/** `YYYY-MM-DDTHH:MM` on the zone's clocks. */
export function localTimeOf(instant: number, timeZone: string): string {
  return Temporal.Instant.fromEpochMilliseconds(instant).toString({ timeZone }).slice(0, 16);
}

function isTimeZone(zone: string): boolean {
  try {
    return (
      /^[A-Za-z][\w/+-]*$/.test(zone) && Number.isFinite(instantOf('2000-01-01', '00:00', zone))
    );
  } catch {
    return false;
  }
}
