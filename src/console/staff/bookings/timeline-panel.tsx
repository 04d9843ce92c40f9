import { Alert, Stack, Text, ThemeIcon, Timeline } from '@mantine/core';
import {
  IconAlertTriangle,
  IconBox,
  IconCreditCard,
  IconMail,
  IconPoint,
  IconTicket,
  IconWallet,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { inWords } from '../../format/words.ts';
import { Loaded } from '../../ui/loaded.tsx';
import { Pager } from '../../ui/pager.tsx';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Json, streamPath } from '../parts/cells.tsx';
import { usePaging } from '../parts/lists.ts';
import { formatMoment } from '../parts/times.ts';

type Entry = ItemOf<'/ops/bookings/{id}/timeline'>;

const looks: Readonly<Record<string, readonly [Icon, colour: string]>> = {
  booking: [IconTicket, 'indigo'],
  inventory: [IconBox, 'blue'],
  payment: [IconCreditCard, 'teal'],
  account: [IconWallet, 'teal'],
  notification: [IconMail, 'gray'],
  'dead-letter': [IconAlertTriangle, 'yellow'],
};

function bulletOf({ stream, event }: Entry): ReactNode {
  const [Icon, colour] = looks[stream.category] ?? [IconPoint, 'gray'];
  const isTrouble = /Failed|Parked|Unknown|Refused/.test(event.type);
  return (
    <ThemeIcon variant="light" radius="xl" size={28} color={isTrouble ? 'red' : colour}>
      <Icon size={16} stroke={1.75} aria-hidden />
    </ThemeIcon>
  );
}

export function TimelinePanel({ id }: { id: string }): ReactNode {
  const input = { path: { id }, query: usePaging(100) };
  const read = useRead('/ops/bookings/{id}/timeline', input, { live: 'polled' });
  return (
    <Panel title="Timeline" description="Choose a line to see the event behind it.">
      <Loaded read={read}>
        {({ items, next, complete }) => (
          <>
            {!complete && (
              <Alert color="yellow">
                History is still being indexed, so some lines may be missing.
              </Alert>
            )}
            <Timeline bulletSize={28} lineWidth={2} role="list">
              {items.map((entry) => (
                <Timeline.Item
                  key={entry.event.id}
                  bullet={bulletOf(entry)}
                  role="listitem"
                  mt="md"
                >
                  <Line {...entry} />
                </Timeline.Item>
              ))}
            </Timeline>
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function Line({ sentence, at, stream, version, event }: Entry): ReactNode {
  return (
    <details className="staff-entry">
      <summary>
        <Text component="span" display="block" size="sm" fw={500}>
          {sentence}
        </Text>
        <Text component="span" display="block" size="xs" c="dimmed">
          {formatMoment(at)} · {inWords(stream.category)}
        </Text>
      </summary>
      <Stack gap="xs" mt="xs">
        <Json value={event} />
        <Text size="sm">
          <TextLink to={streamPath(stream, version)}>State at version {version}</TextLink>
        </Text>
      </Stack>
    </details>
  );
}
