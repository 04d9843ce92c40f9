import { Badge } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Answer } from '../../api/types.ts';
import { counted } from '../../format/words.ts';

export type OrgEvent = Answer<'/events/{id}'>;

/** By the clocks at the event, and saying so. */
export function formatPeriod(period: Pick<OrgEvent, 'startsAt' | 'endsAt' | 'timeZone'>): string {
  return new Intl.DateTimeFormat(undefined, {
    day: 'numeric',
    month: 'short',
    year: 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    timeZone: period.timeZone,
    timeZoneName: 'short',
  }).formatRange(Date.parse(period.startsAt), Date.parse(period.endsAt));
}

export const placesLeft = ({ capacity, registered }: OrgEvent): number =>
  Math.max(0, capacity - registered);

export function PlacesBadge({ event }: { event: OrgEvent }): ReactNode {
  if (event.status === 'cancelled') return <Badge color="gray">Cancelled</Badge>;
  const left = placesLeft(event);
  if (left === 0) return <Badge color="yellow">Waitlist only</Badge>;
  return <Badge color="teal">{counted(left, 'place')} left</Badge>;
}
