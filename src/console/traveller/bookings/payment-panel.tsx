import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { formatMoney } from '../../format/money.ts';
import { Facts } from '../../ui/facts.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import type { Booking } from './booking.ts';

export function PaymentPanel({ booking }: { booking: Booking }): ReactNode {
  const { id: bookingId, total, cancellationFee, refundAmount } = booking;
  // Someone that the booking is shared with finds no payment.
  const [payment] =
    useRead('/payments', { query: { bookingId } }, { live: true }).data?.items ?? [];
  return (
    <Panel title="Payment" actions={payment && <StatusBadge status={payment.status} />}>
      <Facts
        of={{
          Total: formatMoney(total),
          'Cancellation fee': cancellationFee && formatMoney(cancellationFee),
          'Due back': refundAmount && formatMoney(refundAmount),
          Refunded: payment && payment.refunded.amount > 0 && formatMoney(payment.refunded),
        }}
      />
    </Panel>
  );
}
