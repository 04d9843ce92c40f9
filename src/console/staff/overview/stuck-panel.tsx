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

/** With `isOfAnyAge`, it also lists the bookings that are merely on their way. */
export function StuckPanel({ isOfAnyAge }: { isOfAnyAge: boolean }): ReactNode {
  const title = isOfAnyAge ? 'Unsettled bookings' : 'Stuck bookings';
  const query = { olderThanSeconds: isOfAnyAge ? 0 : undefined, ...usePaging(5) };
  return (
    <Panel
      title={title}
      description="Oldest first. One that is unsettled for five minutes counts as stuck."
    >
      <PagedTable
        label={title}
        read={useRead('/ops/stuck-bookings', { query }, { live: true })}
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
        empty={<Empty title="None is waiting" />}
      />
    </Panel>
  );
}
