const msPerDay = 86_400_000;

/** `from` is included and `to` is not. */
export interface Days {
  readonly from: string;
  readonly to: string;
}

// A date parses as midnight in UTC, so in any other zone it could show as the day before.
const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeZone: 'UTC' });

export const formatDay = (day: string): string => dayFormat.format(Date.parse(day));

export const formatDays = ({ from, to }: Days): string =>
  dayFormat.formatRange(Date.parse(from), Date.parse(to));

/** In the reader's own zone, unless another is given. */
export function formatInstant(instant: string | number, timeZone?: string): string {
  const style = { dateStyle: 'medium', timeStyle: 'short', timeZone } as const;
  return new Date(instant).toLocaleString(undefined, style);
}

export const countDays = ({ from, to }: Days): number =>
  (Date.parse(to) - Date.parse(from)) / msPerDay;

export const addDays = (day: string, count: number): string =>
  new Date(Date.parse(day) + count * msPerDay).toISOString().slice(0, 10);

/** Where the reader is. */
export function today(): string {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
