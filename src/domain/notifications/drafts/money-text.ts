import { decimalOf, type Money } from '../../shared/money.ts';

/** Such as `EUR 1,234.50`. */
export function moneyText(money: Money): string {
  const grouped = decimalOf(money).replace(/^\d+/, (whole) =>
    whole.replace(/\B(?=(\d{3})+$)/g, ','),
  );
  return `${money.currency} ${grouped}`;
}
