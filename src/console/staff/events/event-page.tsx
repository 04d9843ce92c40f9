import { IconUsers } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatPeriod, PlacesBadge, type OrgEvent } from '../../traveller/events/event.tsx';
import type { Column } from '../../ui/data-table.tsx';
import { DownloadButton } from '../../ui/download-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { Action, inRow } from '../parts/action.tsx';
import { Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { PageTabs } from '../parts/page-tabs.tsx';
import { Sessions, Shifts } from './engagements.tsx';
import { EditOrCancelEvent } from './event-forms.tsx';

export default function EventPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/events/{id}', { path: { id } }, { live: true });
  const { data } = read;
  return (
    <Page
      title={data?.title ?? 'Event'}
      description={data && `${formatPeriod(data)} · ${data.location}`}
      badge={data && <PlacesBadge event={data} />}
      actions={data?.status === 'scheduled' && <EditOrCancelEvent event={data} />}
      back={{ to: '/staff/events', label: 'Event planning' }}
    >
      <Loaded read={read}>
        {(event) => (
          <PageTabs
            base={`/staff/events/${id}`}
            tabs={{
              attendees: <Attendees event={event} />,
              sessions: <Sessions event={event} />,
              shifts: <Shifts event={event} />,
            }}
          />
        )}
      </Loaded>
    </Page>
  );
}

const columns: Column<ItemOf<'/events/{eventId}/registrations'>>[] = [
  {
    title: 'Attendee',
    cell: ({ name, email }) => (
      <Noted note={email}>
        <b>{name ?? 'Erased'}</b>
      </Noted>
    ),
  },
  {
    title: 'Type',
    isMinor: true,
    cell: ({ type, preferences }) => (
      <Noted
        note={Object.entries(preferences)
          .map(([name, value]) => `${name}: ${String(value)}`)
          .join(' · ')}
      >
        {type}
      </Noted>
    ),
  },
  { title: 'Status', cell: ({ status }) => <StatusBadge status={status} /> },
  {
    title: 'Action',
    align: 'right',
    cell: ({ id, eventId, status }) =>
      status !== 'cancelled' && (
        <Action
          label="Cancel"
          title="Cancel this registration?"
          submitLabel="Cancel registration"
          effect="Its place goes to whoever is next on the waitlist."
          call={['post', '/events/{eventId}/registrations/{id}/cancellation']}
          request={() => ({ path: { eventId, id } })}
          done="Registration cancelled"
          button={inRow}
          isDangerous
        />
      ),
  },
];

function Attendees({ event }: { event: OrgEvent }): ReactNode {
  const { id: eventId, registered, capacity, waitlisted } = event;
  const route = '/events/{eventId}/registrations';
  const path = { eventId };
  return (
    <Panel
      title="Attendees"
      description={`${registered} of ${capacity} places are taken, with ${waitlisted} on the waitlist.`}
      actions={
        <DownloadButton route={route} input={{ path }} fileName="attendees.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <PagedTable
        label="Attendees"
        read={useRead(route, { path, query: usePaging() }, { live: true })}
        rowKey={byId}
        columns={columns}
        empty={<Empty icon={IconUsers} title="Nobody has registered yet" />}
      />
    </Panel>
  );
}
