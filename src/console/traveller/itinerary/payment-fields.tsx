import { Group, Radio } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Input } from '../../api/types.ts';
import { SelectField, TextField, useEnclosingForm } from '../../forms/fields.tsx';
import { walletChoice, type Wallet } from '../wallets/wallet.ts';

type Payment = Input<'/bookings', 'post'>['body']['payment'];

export interface PaymentValues {
  readonly method: Payment['method'];
  readonly accountId: string;
  readonly token: string;
}

/** Until a wallet is chosen, the list shows its first. */
export function paymentOf(values: PaymentValues, wallets: readonly Wallet[]): Payment {
  const { method, accountId, token } = values;
  if (method === 'card') return { method, token };
  return {
    method,
    accountId: (wallets.find(({ id }) => id === accountId) ?? wallets[0])?.id ?? '',
  };
}

interface Props {
  readonly method: Payment['method'];
  /** Those that could pay for this itinerary. */
  readonly wallets: readonly Wallet[];
}

export function PaymentFields({ method, wallets }: Props): ReactNode {
  const none = [{ value: '', label: 'You have none in this currency' }];
  return (
    <>
      <Radio.Group label="Pay by" {...useEnclosingForm().getInputProps('payment.method')}>
        <Group mt={6}>
          <Radio value="wallet" label="Wallet" />
          <Radio value="card" label="Card" />
        </Group>
      </Radio.Group>
      {method === 'wallet' ? (
        <SelectField
          name="payment.accountId"
          label="Which wallet"
          data={wallets.length > 0 ? wallets.map(walletChoice) : none}
        />
      ) : (
        <TextField
          name="payment.token"
          label="Card token"
          description="From the card gateway. Never enter a card number."
          placeholder="tok_…"
          autoComplete="off"
        />
      )}
    </>
  );
}
