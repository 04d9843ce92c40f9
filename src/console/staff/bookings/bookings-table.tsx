import { IconTicket } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Answer } from '../../api/types.ts';
import type { Read } from '../../api/use-read.ts';
import { formatDays, formatInstant } from '../../format/dates.ts';
import { formatMoney } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import { tripDays, type Booking } from '../../traveller/bookings/booking.ts';
import { DataTable, type Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Pager } from '../../ui/pager.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Noted } from '../parts/cells.tsx';
import { byId } from '../parts/lists.ts';

const titlesOf = ({ items }: Booking): string => items.map(({ title }) => title).join(', ');

const columns: Column<Booking>[] = [
  {
    title: 'Booking',
    cell: (booking) => (
      <Noted note={titlesOf(booking)}>
        <TextLink to={`/staff/bookings/${booking.id}`}>
          {booking.traveller?.name ?? 'Erased traveller'}
        </TextLink>
      </Noted>
    ),
  },
  { title: 'Dates', isMinor: true, cell: (booking) => formatDays(tripDays(booking)) },
  { title: 'Booked', isMinor: true, cell: ({ requestedAt }) => formatInstant(requestedAt) },
  {
    title: 'Status',
    cell: ({ status, failureReason }) => (
      <Noted note={failureReason && inWords(failureReason)}>
        <StatusBadge status={status} />
      </Noted>
    ),
  },
  { title: 'Total', align: 'right', cell: ({ total }) => formatMoney(total) },
];

interface Props {
  readonly read: Read<Answer<'/bookings'>>;
  /** One page, and few columns. */
  readonly isBrief?: boolean;
  readonly empty?: ReactNode;
}

export function BookingsTable({ read, isBrief, empty }: Props): ReactNode {
  return (
    <Loaded read={read}>
      {({ items, next }) => (
        <div>
          <DataTable
            label="Bookings"
            rows={items}
            rowKey={byId}
            columns={columns.filter(({ isMinor }) => !isBrief || !isMinor)}
            empty={empty ?? <Empty icon={IconTicket} title="No bookings yet" />}
          />
          {!isBrief && <Pager next={next} />}
        </div>
      )}
    </Loaded>
  );
}
