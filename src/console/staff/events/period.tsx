import { SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import { Temporal } from 'temporal-polyfill';
import { TextField } from '../../forms/fields.tsx';

export interface Period {
  readonly startsAt: string;
  readonly endsAt: string;
}

const mapped = ({ startsAt, endsAt }: Period, convert: (time: string) => string): Period => ({
  startsAt: convert(startsAt),
  endsAt: convert(endsAt),
});

/** What the clocks in a zone show, as a `datetime-local` input holds it. */
export const onClocks = (period: Period, timeZone: string): Period =>
  mapped(period, (instant) =>
    Temporal.Instant.from(instant)
      .toZonedDateTimeISO(timeZone)
      .toPlainDateTime()
      .toString({ smallestUnit: 'minute' }),
  );

export const asInstants = (period: Period, timeZone: string): Period =>
  mapped(period, (time) =>
    Temporal.PlainDateTime.from(time).toZonedDateTime(timeZone).toString({ timeZoneName: 'never' }),
  );

const bounded = { type: 'datetime-local', min: '2000-01-01T00:00', max: '2999-12-31T23:59' };

export function PeriodFields({ timeZone }: { timeZone: string }): ReactNode {
  return (
    <SimpleGrid cols={{ base: 1, xs: 2 }}>
      <TextField name="startsAt" label="Starts" description={timeZone} {...bounded} />
      <TextField name="endsAt" label="Ends" description={timeZone} {...bounded} />
    </SimpleGrid>
  );
}
