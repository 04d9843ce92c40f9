import { z } from 'zod';

/** Kept as it was written, offset and all. */
export const instant = z.iso
  .datetime({ offset: true })
  .max(40)
  .regex(/^2\d{3}-/, 'Use a year from 2000 to 2999')
  .meta({ example: '2030-06-01T09:00:00+01:00' });

/** As stored. `startsAt` is included and `endsAt` is not. */
export const period = z.object({ startsAt: z.string(), endsAt: z.string() });
export type Period = z.output<typeof period>;

export const mustEndAfterStart = '"endsAt" must be after "startsAt".';

/** A check for an input that may have both times. */
export const endsAfterStart = z.superRefine(({ startsAt, endsAt }: Partial<Period>, context) => {
  if (startsAt && endsAt && isEmpty({ startsAt, endsAt })) {
    context.addIssue({ code: 'custom', path: ['endsAt'], message: mustEndAfterStart });
  }
});

export function isEmpty({ startsAt, endsAt }: Period): boolean {
  return Date.parse(endsAt) <= Date.parse(startsAt);
}

export function isOver({ endsAt }: Period, now: number): boolean {
  return Date.parse(endsAt) <= now;
}
