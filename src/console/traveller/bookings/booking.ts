import type { Answer } from '../../api/types.ts';
import type { Days } from '../../format/dates.ts';

export type Booking = Answer<'/bookings/{id}'>;

export function tripName({ items }: Booking): string {
  const [first, ...others] = new Set(items.map(({ location }) => location));
  return `Trip to ${first ?? ''}${others.length > 0 ? ` and ${others.length} more` : ''}`;
}

export function tripDays({ items }: Booking): Days {
  const days = items.flatMap(({ from, to }) => [from, to]).sort();
  return { from: days[0] ?? '', to: days.at(-1) ?? '' };
}
