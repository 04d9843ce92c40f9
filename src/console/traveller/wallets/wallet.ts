import type { Answer } from '../../api/types.ts';
import { formatMoney } from '../../format/money.ts';

export type Wallet = Answer<'/accounts/{id}'>;

export const formatBalance = ({ balance: amount, currency }: Wallet): string =>
  formatMoney({ amount, currency });

export const walletChoice = (wallet: Wallet): { value: string; label: string } => ({
  value: wallet.id,
  label: `${formatBalance(wallet)} · ${wallet.id}`,
});
