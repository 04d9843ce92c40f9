import { Text } from '@mantine/core';
import { IconListDetails } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { Columns } from '../../ui/columns.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { Panel } from '../../ui/panel.tsx';
import { AttendingPanel } from './attending-panel.tsx';
import { formatPeriod, PlacesBadge, type OrgEvent } from './event.tsx';

export default function EventPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/events/{id}', { path: { id } }, { live: true });
  const { data } = read;
  return (
    <Page
      title={data?.title ?? 'Event'}
      description={data && `${formatPeriod(data)} · ${data.location}`}
      badge={data && <PlacesBadge event={data} />}
      back={{ to: '/events', label: 'Events' }}
    >
      <Loaded read={read}>
        {(event) => (
          <Columns aside={<Programme event={event} />}>
            <AttendingPanel event={event} />
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}

function Programme({ event: { id: eventId, timeZone } }: { event: OrgEvent }): ReactNode {
  const input = { path: { eventId }, query: { cursor: useCursor() } };
  return (
    <Panel title="Programme">
      <PagedTable
        label="Programme"
        read={useRead('/events/{eventId}/sessions', input)}
        rowKey={({ id }) => id}
        columns={[
          {
            title: 'Session',
            cell: (session) => (
              <>
                <Text inherit fw={600}>
                  {session.title} {session.status === 'cancelled' && '(cancelled)'}
                </Text>
                <Text size="xs" c="dimmed">
                  {formatPeriod({ ...session, timeZone })}
                </Text>
              </>
            ),
          },
          { title: 'Room', cell: ({ room }) => room },
        ]}
        empty={<Empty icon={IconListDetails} title="No sessions yet" />}
      />
    </Panel>
  );
}
