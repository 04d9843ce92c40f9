import { Card } from '@mantine/core';
import { IconMail } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatInstant } from '../../format/dates.ts';
import { counted, inWords } from '../../format/words.ts';
import { TextField } from '../../forms/fields.tsx';
import { FilterForm, useFilters } from '../../forms/filter-form.tsx';
import type { Column } from '../../ui/data-table.tsx';
import { DownloadButton } from '../../ui/download-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { BookingLink, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { PageTabs } from '../parts/page-tabs.tsx';

const base = '/staff/notifications';
const channels = { email: 'Email', sms: 'SMS', push: 'Push' };

export default function NotificationsPage(): ReactNode {
  return (
    <Page title="Notifications" description="What people have been told, and in which words.">
      <PageTabs
        base={base}
        tabs={{ 'delivery-log': <DeliveryLog />, mailbox: <Mailbox />, templates: <Templates /> }}
      />
    </Page>
  );
}

const deliveryColumns: Column<ItemOf<'/notifications'>>[] = [
  {
    title: 'Notification',
    cell: ({ template, channel, userId }) => (
      <Noted note={`${channels[channel]} to ${userId}`}>
        <b>{inWords(template)}</b>
      </Noted>
    ),
  },
  { title: 'Booking', isMinor: true, cell: ({ bookingId }) => <BookingLink id={bookingId} /> },
  {
    title: 'Status',
    cell: ({ status, cause, attempts }) => (
      <Noted
        note={[attempts > 1 && counted(attempts, 'attempt'), cause].filter(Boolean).join(' · ')}
      >
        <StatusBadge status={status} tone={status === 'retrying' ? 'warning' : undefined} />
      </Noted>
    ),
  },
  {
    title: 'When',
    align: 'right',
    isMinor: true,
    cell: ({ updatedAt }) => formatInstant(updatedAt),
  },
];

function DeliveryLog(): ReactNode {
  const filters = useFilters({ bookingId: '' });
  const query = { bookingId: filters.bookingId.trim() || undefined };
  const read = useRead('/notifications', { query: { ...query, ...usePaging() } }, { live: true });
  return (
    <Panel
      title="Deliveries"
      description="Newest first."
      actions={
        <DownloadButton route="/notifications" input={{ query }} fileName="deliveries.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <FilterForm values={filters} submitLabel="Filter" problem={read.error}>
        <TextField name="bookingId" type="search" label="Booking id" optional />
      </FilterForm>
      <PagedTable
        label="Deliveries"
        read={read}
        rowKey={byId}
        columns={deliveryColumns}
        empty={<Empty icon={IconMail} title="Nothing has been sent" />}
      />
    </Panel>
  );
}

function Mailbox(): ReactNode {
  return (
    <Card>
      <PagedTable
        label="Mailbox"
        read={useRead('/mailbox', { query: usePaging() }, { live: true })}
        rowKey={byId}
        columns={[
          {
            title: 'Subject',
            cell: ({ id, subject }) => <TextLink to={`${base}/mailbox/${id}`}>{subject}</TextLink>,
          },
          { title: 'To', cell: ({ to }) => <Noted note={to.email}>{to.name}</Noted> },
          {
            title: 'When',
            align: 'right',
            isMinor: true,
            cell: ({ sentAt }) => formatInstant(sentAt),
          },
        ]}
        empty={
          <Empty icon={IconMail} title="No mail is kept">
            A local Waybill with no mail server keeps its mail here.
          </Empty>
        }
      />
    </Card>
  );
}

function Templates(): ReactNode {
  return (
    <Card>
      <PagedTable
        label="Templates"
        read={useRead('/notification-templates', {})}
        rowKey={byId}
        columns={[
          {
            title: 'Template',
            cell: ({ id, subject }) => (
              <Noted note={subject}>
                <TextLink to={`${base}/templates/${id}`}>{inWords(id)}</TextLink>
              </Noted>
            ),
          },
          {
            title: 'Wording',
            align: 'right',
            cell: ({ isEdited }) =>
              isEdited ? (
                <StatusBadge status="edited" tone="busy" />
              ) : (
                <StatusBadge status="builtIn" />
              ),
          },
        ]}
        empty={<Empty title="No templates" />}
      />
    </Card>
  );
}
