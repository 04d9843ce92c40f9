import currencyCodes from 'currency-codes';
import type { Money } from '../shared/money.ts';

const exponents = new Map(currencyCodes.data.map(({ code, digits }) => [code, digits]));

/** Such as `EUR 1,234.50`. The decimals are those of ISO 4217, which `Intl` has wrong for some. */
export function moneyText({ amount, currency }: Money): string {
  const exponent = exponents.get(currency) ?? 0;
  const digits = String(amount).padStart(exponent + 1, '0');
  const whole = digits.slice(0, digits.length - exponent).replace(/\B(?=(\d{3})+$)/g, ',');
  return `${currency} ${whole}${exponent > 0 ? `.${digits.slice(-exponent)}` : ''}`;
}
