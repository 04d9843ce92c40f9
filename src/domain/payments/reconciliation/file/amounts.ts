import { badCell } from './unreadable.ts';

export type Mark = '.' | ',';

/** What is known of a file's decimal mark, for an amount such as 1.234 that does not show it. */
export interface Decimals {
  /** As the sender stated it, or as the file's other amounts show it. */
  readonly known: Mark | undefined;
  /** The one that goes with the file's delimiter. */
  readonly customary: Mark;
}

const otherMark = { '.': ',', ',': '.' } as const;
const signed = /^(?:\+?([^-−()]+)|[-−](.+)|(.+)[-−]|\((.+)\))$/;
const eitherWay = /^[1-9]\d{0,2}[.,]\d{3}$/;
/** In threes, or as in India. */
const grouped = /^[1-9]\d{0,2}([ '’.,])(?:\d{2,3}\1)*\d{3}$/;

/** The sign and the digits, without the currency's symbol or code. */
function figureOf(text: string, currency: string): { isNegative: boolean; figure: string } {
  const bare = text
    .toUpperCase()
    .replace(currency, '')
    .replace(/\p{Sc}/u, '');
  const [, positive, ...negative] = signed.exec(bare.replace(/\s/g, ' ').trim()) ?? [];
  return { isNegative: positive === undefined, figure: (positive ?? negative.join('')).trim() };
}

function markIn(figure: string): Mark | undefined {
  const last = figure[Math.max(figure.lastIndexOf('.'), figure.lastIndexOf(','))] as
    Mark | undefined;
  if (!last || eitherWay.test(figure)) return undefined;
  return figure.indexOf(last) === figure.lastIndexOf(last) ? last : otherMark[last];
}

const digitsIn = (text: string): string => text.replace(/[^\d.,Ee]|[Ee](?![+-]?\d)/g, '');

export const isEitherWay = (text: string): boolean => eitherWay.test(digitsIn(text));

/** The decimal mark, if this amount leaves no doubt of it. */
export function markShownBy(text: string): Mark | undefined {
  return markIn(digitsIn(text));
}

/** With nothing else to go by, only a reading that suits both the currency and the delimiter. */
function presumedMark(figure: string, exponent: number, customary: Mark): Mark | undefined {
  const isPlain = figure.includes(customary) ? exponent >= 3 : exponent === 0;
  return isPlain ? customary : undefined;
}

/** A spreadsheet may write 1234.5 as 1.2345E+3. */
function writtenOut(figure: string, mark: Mark): string {
  const [, first, others = '', power] = /^(\d)(?:[.,](\d+))?E\+?(\d\d?)$/.exec(figure) ?? [];
  if (first === undefined) return figure;
  const places = Number(power);
  return first + others.slice(0, places).padEnd(places, '0') + mark + others.slice(places);
}

/** Signed minor units. It works on the digits, so nothing is ever rounded. */
export function readAmount(
  text: string,
  { currency, exponent }: { currency: string; exponent: number },
  { known, customary }: Decimals,
): number {
  const { isNegative, figure } = figureOf(text, currency);
  const mark = eitherWay.test(figure)
    ? (known ?? presumedMark(figure, exponent, customary))
    : (markIn(figure) ?? '.');
  if (!mark) {
    const fault = `is ambiguous: it may have three decimals (${currency} has ${exponent}) or be in thousands`;
    throw badCell('amount', text, `${fault}. Set "decimal" to point or comma`);
  }

  const [whole = '', fraction = '', ...rest] = writtenOut(figure, mark).split(mark);
  const isNumber = (/^\d*$/.test(whole) || grouped.test(whole)) && /^\d*$/.test(fraction);
  if (!isNumber || rest.length > 0 || whole + fraction === '') {
    throw badCell('amount', text, 'is not a decimal number');
  }
  if (/[1-9]/.test(fraction.slice(exponent))) {
    throw badCell('amount', text, `has more decimals than the ${exponent} of ${currency}`);
  }
  const amount = Number(
    whole.replace(/\D/g, '') + fraction.slice(0, exponent).padEnd(exponent, '0'),
  );
  if (!Number.isSafeInteger(amount)) throw badCell('amount', text, 'is too large');
  return isNegative && amount > 0 ? -amount : amount;
}
