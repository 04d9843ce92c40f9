import type { Mail } from '../../domain/notifications/couriers.ts';

const longestCause = 300;
const mark = '[removed]';
const address = /[^\s<>]*@[^\s<>]*/g;
/** Any run of seven digits that is not a host's address and port. */
const phoneNumber = /(?<![\d.:])\+?\d(?:[ ()-]*\d){6,}/g;

/** A lone letter or digit tells nothing, and removing it would spoil codes such as 5.1.1. */
function quotesOf({ name, email }: Mail['to']): RegExp {
  const parts = [...email.split('@'), ...name.split(/[^\p{L}\p{N}]+/u)];
  const escaped = parts
    .filter(({ length }) => length > 1)
    .map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`(?<![\\p{L}\\p{N}])(?:${escaped.join('|')})(?![\\p{L}\\p{N}])`, 'giu');
}

/**
 * A service's own words, less whatever they may quote of the recipient: a mail's, or else a phone
 * number. Each half of an address goes only as a whole, since its words are often the server's too.
 */
export function scrubbed(message: string, to?: Mail['to']): string {
  return message
    .slice(0, 4 * longestCause)
    .replace(address, mark)
    .replace(to ? quotesOf(to) : phoneNumber, mark)
    .slice(0, longestCause);
}
