import { addDays } from '../../../shared/dates.ts';
import { badCell } from './unreadable.ts';

export const dateOrders = ['dmy', 'mdy'] as const;
export type DateOrder = (typeof dateOrders)[number];

type Parts = readonly [year: string, month: string | number, day: string];

const months =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

const weekday = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]? +/;
const timeOfDay =
  /(?:t|,? +)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? *(?:[ap]m)? *[a-z]{0,4}(?:[+-]\d\d:?(?:\d\d)?)?$/;

const yearFirst = /^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|(\d\d)(\d\d))$/;
const dotted = /^(\d\d?)\. ?(\d\d?)\. ?(\d\d|\d{4})$/;
const eitherOrder = /^(\d\d?)[-/](\d\d?)[-/](\d\d|\d{4})$/;
const dayThenName = /^(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-z]{3,9})\.?,?[-/ ]?(\d\d|\d{4})$/;
const nameThenDay = /^([a-z]{3,9})\.?[-/ ](\d\d?)(?:st|nd|rd|th)?,?[-/ ](\d\d|\d{4})$/;
/** What a spreadsheet shows for a date that has lost its format: days since 30 December 1899. */
const serial = /^([3-7]\d{4})(?:[.,]\d+)?$/;

const dateIn = (text: string): string =>
  text.toLowerCase().replace(/\s+/g, ' ').replace(weekday, '').replace(timeOfDay, '');

const monthNamed = (name: string): number => months.findIndex((one) => one.startsWith(name)) + 1;

const leadingPair = (text: string): number[] =>
  /^\D*(\d\d?)[-/](\d\d?)[-/]/.exec(text)?.slice(1).map(Number) ?? [];

/** The order of day and month, if this date leaves no doubt of it. */
export function orderShownBy(text: string): DateOrder | undefined {
  const [first = 0, second = 0] = leadingPair(text);
  if (first > 12) return 'dmy';
  return second > 12 ? 'mdy' : undefined;
}

export function isEitherOrder(text: string): boolean {
  const [first, second] = leadingPair(text);
  return first !== second && !orderShownBy(text);
}

function partsOf(text: string, order: DateOrder | undefined): Parts | undefined {
  const date = dateIn(text);
  const fields = (format: RegExp): [string, string, string] | undefined =>
    format.exec(date)?.slice(1).filter(Boolean) as [string, string, string] | undefined;

  let found;
  if ((found = fields(yearFirst))) return found;
  if ((found = fields(dotted))) return [found[2], found[1], found[0]];
  if ((found = fields(dayThenName))) return [found[2], monthNamed(found[1]), found[0]];
  if ((found = fields(nameThenDay))) return [found[2], monthNamed(found[0]), found[1]];
  if ((found = fields(serial))) return partsOf(addDays('1899-12-30', Number(found[0])), order);
  if (!(found = fields(eitherOrder))) return undefined;

  const [first, second, year] = found;
  const settled = order ?? orderShownBy(date);
  if (!settled && isEitherOrder(date)) {
    const fault = 'is ambiguous: the day or the month may come first';
    throw badCell('date', text, `${fault}. Write YYYY-MM-DD, or set "dateOrder" to dmy or mdy`);
  }
  return settled === 'mdy' ? [year, first, second] : [year, second, first];
}

/** `YYYY-MM-DD`: the day as it is written, whatever time or offset follows it. */
export function readDay(text: string, order: DateOrder | undefined): string {
  const [year = '', month = '', day = ''] = partsOf(text, order) ?? [];
  const iso = `${year.padStart(4, '20')}-${String(month).padStart(2, '0')}-${day.padStart(2, '0')}`;
  // JavaScript turns 30 February into a day of March.
  if (!iso.startsWith('20') || new Date(iso).getUTCDate() !== Number(day)) {
    throw badCell('date', text, 'is not a day of this century. Write YYYY-MM-DD');
  }
  return iso;
}
