import { Card, Group, SimpleGrid, Stack, Text, ThemeIcon } from '@mantine/core';
import { IconCalendarEvent } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { today } from '../../format/dates.ts';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Pager, useCursor } from '../../ui/pager.tsx';
import { formatPeriod, PlacesBadge, type OrgEvent } from './event.tsx';

export default function EventsPage(): ReactNode {
  const from = new Date(`${today()}T00:00`).toISOString();
  const query = { from, limit: 24, cursor: useCursor() };
  const events = useRead('/events', { query }, { live: true });
  return (
    <Page title="Events" description="What is coming up, soonest first.">
      <Loaded read={events}>
        {({ items, next }) => (
          <div>
            {items.length === 0 && (
              <Card>
                <Empty icon={IconCalendarEvent} title="No events are planned" />
              </Card>
            )}
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              {items.map((event) => (
                <EventCard key={event.id} event={event} />
              ))}
            </SimpleGrid>
            <Pager next={next} />
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function EventCard({ event }: { event: OrgEvent }): ReactNode {
  return (
    <Card component={Link} to={`/events/${event.id}`}>
      <Group wrap="nowrap" align="flex-start">
        <ThemeIcon variant="light" size={44}>
          <IconCalendarEvent stroke={1.5} aria-hidden />
        </ThemeIcon>
        <Stack gap={2} align="flex-start">
          <Text fw={600}>{event.title}</Text>
          <Text size="sm" c="dimmed">
            {formatPeriod(event)}
          </Text>
          <Text size="sm" c="dimmed" mb={6}>
            {event.location}
          </Text>
          <PlacesBadge event={event} />
        </Stack>
      </Group>
    </Card>
  );
}
