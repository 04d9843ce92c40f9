import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { Empty } from '../../ui/empty.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { RetryOrCompensate } from '../bookings/retry-or-compensate.tsx';
import { inRow } from '../parts/action.tsx';
import { BookingLink, Buttons, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';

export function StuckPanel(): ReactNode {
  return (
    <Panel title="Stuck bookings" description="Unsettled for over five minutes, oldest first.">
      <PagedTable
        label="Stuck bookings"
        read={useRead('/ops/stuck-bookings', { query: usePaging(5) }, { live: true })}
        rowKey={byId}
        columns={[
          {
            title: 'Booking',
            cell: ({ id, requestedAt, total }) => (
              <Noted note={`${formatInstant(requestedAt)} · ${formatMoney(total)}`}>
                <BookingLink id={id} />
              </Noted>
            ),
          },
          { title: 'Status', isMinor: true, cell: ({ status }) => <StatusBadge status={status} /> },
          {
            title: 'Actions',
            align: 'right',
            cell: ({ id }) => (
              <Buttons>
                <RetryOrCompensate id={id} button={inRow} />
              </Buttons>
            ),
          },
        ]}
        empty={<Empty title="No booking is stuck" />}
      />
    </Panel>
  );
}
