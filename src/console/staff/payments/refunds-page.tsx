import { Stack } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { formatMoney } from '../../format/money.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { LinkButton } from '../../ui/link-button.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { BookingLink, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { needsAttention, RefundLine, type Payment } from './refund.tsx';

const columns: Column<Payment>[] = [
  {
    title: 'Booking',
    cell: ({ bookingId, gatewayTxnId }) => (
      <Noted note={gatewayTxnId}>
        <BookingLink id={bookingId} />
      </Noted>
    ),
  },
  { title: 'Paid', isMinor: true, cell: ({ amount }) => formatMoney(amount) },
  {
    title: 'Failed refunds',
    cell: ({ id, refunds }) => (
      <Stack gap="xs">
        {refunds.filter(needsAttention).map((refund) => (
          <RefundLine key={refund.id} paymentId={id} refund={refund} />
        ))}
      </Stack>
    ),
  },
];

export default function RefundsPage(): ReactNode {
  const query = { needsAttention: 'true', ...usePaging() } as const;
  return (
    <Page
      title="Refunds"
      description="A refund starts from its booking. One that fails comes here."
      actions={<LinkButton to="/staff/bookings">Find a booking to refund</LinkButton>}
    >
      <Panel
        title="Needing attention"
        description="The money is still owed until each is resolved."
      >
        <PagedTable
          label="Refunds that need attention"
          read={useRead('/payments', { query }, { live: true })}
          rowKey={byId}
          columns={columns}
          empty={<Empty icon={IconCircleCheck} title="No refund needs attention" />}
        />
      </Panel>
    </Page>
  );
}
