import { digest } from '../../../kernel/index.ts';
import type { Letter } from './dead-letter.ts';

const longestPattern = 300;

const calendarNames =
  /\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/g;
/** As in `account:wallet` and `/offers/room`. */
const namedIds = /(?<=\w[:/])[\w.-]*\w/g;
const words = /[\w-]+/g;
const quoted = /"([^"]*)"/g;
const runs = /#(?:[\s.,:/+]*#)+/g;

/** An error without its ids, numbers and dates, each of which becomes `#`. */
export function patternOf(error: string, ownIds: readonly (string | undefined)[]): string {
  return error
    .replace(quoted, (whole, text: string) => (ownIds.includes(text) ? '"#"' : whole))
    .replace(namedIds, '#')
    .replace(calendarNames, '#')
    .replace(words, (word) => (/\d/.test(word) ? '#' : word))
    .replace(runs, '#')
    .replace(/\s+/g, ' ')
    .slice(0, longestPattern);
}

type Failure = Letter['subject'] & NonNullable<Letter['fault']>;

/** Letters with one cause are one group. */
export function causeOf(failure: Failure): { group: string; pattern: string } {
  const { consumer, classification, error, stream, bookingId, messageId } = failure;
  const pattern = patternOf(error, [stream?.id, bookingId, messageId]);
  return { group: digest(consumer, classification, pattern), pattern };
}
