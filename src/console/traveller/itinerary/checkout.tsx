import { Divider, Group, Text } from '@mantine/core';
import { startTransition, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useCommand } from '../../api/use-command.ts';
import { formatMoney } from '../../format/money.ts';
import { CommandForm } from '../../forms/command-form.tsx';
import { TextField } from '../../forms/fields.tsx';
import { usePerson } from '../../session/session.ts';
import type { Wallet } from '../wallets/wallet.ts';
import { useItinerary } from './itinerary.ts';
import { PaymentFields, paymentOf, type PaymentValues } from './payment-fields.tsx';
import { currenciesOf, totalOf, type Quote } from './quotes.ts';

const refusals = {
  price_changed: 'The price has changed, and nothing was charged. Check the new total.',
  date_in_past: 'Part of this trip would start in the past. Choose later dates.',
};

interface Props {
  readonly quotes: readonly Quote[];
  readonly wallets: readonly Wallet[];
}

export function Checkout({ quotes, wallets }: Props): ReactNode {
  const { sub } = usePerson();
  const { bookingId: id = '', items, replace } = useItinerary();
  const navigate = useNavigate();
  const total = totalOf(quotes);
  const [currency] = currenciesOf(quotes);
  const own = wallets.filter(({ ownerId }) => ownerId === sub);
  const usable = own
    .filter((wallet) => wallet.currency === currency)
    .sort((one, other) => other.balance - one.balance);

  function showBooking(): void {
    // Together, or the emptied itinerary would show for a moment.
    startTransition(() => {
      replace([]);
      void navigate(`/bookings/${id}`);
    });
  }
  const book = useCommand('post', '/bookings', {
    onDone: showBooking,
    onProblem({ code }) {
      // An earlier try got through, and its answer was lost.
      if (code === 'id_taken') showBooking();
    },
  });

  const method = own.length > 0 ? 'wallet' : 'card';
  const payment: PaymentValues = { method, accountId: '', token: '' };
  return (
    <CommandForm
      command={book}
      initial={{ traveller: { name: '', email: '', phone: '' }, payment }}
      request={({ traveller, payment }) => ({
        body: {
          id,
          items: [...items],
          traveller: { ...traveller, phone: traveller.phone.trim() || undefined },
          payment: paymentOf(payment, usable),
          expectedTotal: total,
        },
      })}
      refusals={refusals}
      isBlocked={!total}
      submitLabel={total ? `Pay ${formatMoney(total)}` : 'Pay'}
    >
      {({ payment }) => (
        <>
          <TextField name="traveller.name" label="Traveller's name" autoComplete="name" />
          <TextField name="traveller.email" label="Email" type="email" autoComplete="email" />
          <TextField name="traveller.phone" label="Phone" type="tel" autoComplete="tel" optional />
          <PaymentFields method={payment.method} wallets={usable} />
          <Divider />
          <Group justify="space-between">
            <Text fw={600}>Total</Text>
            <Text fw={700} size="xl">
              {total ? formatMoney(total) : '–'}
            </Text>
          </Group>
        </>
      )}
    </CommandForm>
  );
}
