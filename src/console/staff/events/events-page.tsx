import { Card, Progress } from '@mantine/core';
import { IconCalendarEvent } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { today } from '../../format/dates.ts';
import { TextField } from '../../forms/fields.tsx';
import { FilterForm, useFilters } from '../../forms/filter-form.tsx';
import { formatPeriod, PlacesBadge, type OrgEvent } from '../../traveller/events/event.tsx';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { startOf } from '../parts/times.ts';
import { NewEvent } from './event-forms.tsx';

const columns: Column<OrgEvent>[] = [
  {
    title: 'Event',
    cell: (event) => (
      <Noted note={formatPeriod(event)}>
        <TextLink to={`/staff/events/${event.id}`}>{event.title}</TextLink>
      </Noted>
    ),
  },
  { title: 'Location', isMinor: true, cell: ({ location }) => location },
  {
    title: 'Registered',
    isMinor: true,
    cell: ({ registered, capacity, waitlisted }) => (
      <Noted
        note={`${registered} of ${capacity}${waitlisted > 0 ? `, ${waitlisted} waiting` : ''}`}
      >
        <Progress value={(100 * registered) / Math.max(1, capacity)} my={6} aria-hidden />
      </Noted>
    ),
  },
  { title: 'Places', align: 'right', cell: (event) => <PlacesBadge event={event} /> },
];

export default function EventsPage(): ReactNode {
  const filters = useFilters({ from: today() });
  const read = useRead(
    '/events',
    { query: { from: startOf(filters.from), ...usePaging() } },
    { live: true },
  );
  return (
    <Page
      title="Event planning"
      description="Events with their attendees, sessions and shifts."
      actions={<NewEvent />}
    >
      <Card>
        <FilterForm values={filters} submitLabel="Show" problem={read.error}>
          <TextField name="from" label="Starting from" type="date" maw={{ sm: 240 }} optional />
        </FilterForm>
      </Card>
      <Card>
        <PagedTable
          label="Events"
          read={read}
          rowKey={byId}
          columns={columns}
          empty={<Empty icon={IconCalendarEvent} title="No events are planned" />}
        />
      </Card>
    </Page>
  );
}
