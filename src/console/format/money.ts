import currencyCodes from 'currency-codes';
import type { Money } from '../api/types.ts';

/** ISO 4217's exponent. `Intl` shows fewer digits for some currencies, such as IQD and IDR. */
const digitsOf = (currency: string): number => currencyCodes.code(currency)?.digits ?? 2;

export const currencyChoices = currencyCodes.data.map(({ code, currency }) => ({
  value: code,
  label: `${code} · ${currency}`,
}));

/** Such as `19.99`. It moves the point in text, since dividing would round large amounts. */
export function majorUnits({ amount, currency }: Money): `${number}` {
  const digits = digitsOf(currency);
  const text = String(Math.abs(amount)).padStart(digits + 1, '0');
  const unsigned = digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`;
  return `${amount < 0 ? '-' : ''}${unsigned}` as `${number}`;
}

/** What `minorUnits` can read, as the `pattern` of an input. */
export function amountPattern(currency: string): string {
  const digits = digitsOf(currency);
  return digits === 0 ? '\\d+' : `\\d+([.,]\\d{1,${digits}})?`;
}

/** From the text of a `MoneyField`. */
export function minorUnits(text: string, currency: string): number {
  const [whole = '', fraction = ''] = text.split(/[.,]/);
  return Number(whole + fraction.padEnd(digitsOf(currency), '0'));
}

export function formatMoney(money: Money): string {
  const digits = digitsOf(money.currency);
  return new Intl.NumberFormat(undefined, {
    style: 'currency',
    currency: money.currency,
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  }).format(majorUnits(money));
}
