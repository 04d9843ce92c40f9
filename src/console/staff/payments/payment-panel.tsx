import { Divider, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { formatMoney, minorUnits } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import { MoneyField } from '../../forms/fields.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { Action } from '../parts/action.tsx';
import { RefundLine, type Payment } from './refund.tsx';

export function PaymentPanel({ bookingId }: { bookingId: string }): ReactNode {
  const read = useRead('/payments', { query: { bookingId } }, { live: true });
  const [payment] = read.data?.items ?? [];
  return (
    <Panel title="Payment" actions={payment && <StatusBadge status={payment.status} />}>
      <Loaded read={read}>
        {() =>
          payment ? (
            <Details payment={payment} />
          ) : (
            <Text size="sm" c="dimmed">
              No payment was asked for.
            </Text>
          )
        }
      </Loaded>
    </Panel>
  );
}

function Details({ payment }: { payment: Payment }): ReactNode {
  const { id, status, method, amount, refunded, refundable, refunds } = payment;
  const { currency } = amount;
  return (
    <>
      <Facts
        of={{
          Method: method && inWords(method),
          Amount: formatMoney(amount),
          Refunded: refunded.amount > 0 && formatMoney(refunded),
          Reference: payment.gatewayReference,
          Transaction: payment.gatewayTxnId,
        }}
      />
      {refunds.length > 0 && <Divider label="Refunds" labelPosition="left" />}
      {refunds.map((refund) => (
        <RefundLine key={refund.id} paymentId={id} refund={refund} />
      ))}
      {status === 'succeeded' && refundable.amount > 0 && (
        <Action
          label="Refund"
          effect={`Up to ${formatMoney(refundable)} can go back to the ${method ?? 'payer'}. The booking stays as it is.`}
          call={['post', '/payments/{id}/refunds']}
          initial={{ amount: '' }}
          request={(values, reason) => ({
            path: { id },
            body: { amount: minorUnits(values.amount, currency), reason },
          })}
          done="Refund requested"
          isDangerous
        >
          <MoneyField name="amount" label="Amount" currency={currency} data-autofocus />
        </Action>
      )}
    </>
  );
}
