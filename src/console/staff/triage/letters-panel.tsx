import { Button, Checkbox } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useRead } from '../../api/use-read.ts';
import { counted } from '../../format/words.ts';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { BookingLink, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { formatMoment } from '../parts/times.ts';
import type { Letter } from './classification.tsx';
import { StartRun } from './start-run.tsx';

const cursorName = 'letters';

const columns: Column<Letter>[] = [
  {
    title: 'Message',
    cell: ({ id, messageType, consumer, parkedAt }) => (
      <Noted note={`${consumer} · ${formatMoment(parkedAt)}`}>
        <TextLink to={`/staff/dead-letters/${id}`}>{messageType ?? 'Unreadable message'}</TextLink>
      </Noted>
    ),
  },
  { title: 'Error', isMinor: true, cell: ({ error }) => error },
  { title: 'Booking', cell: ({ bookingId }) => <BookingLink id={bookingId} /> },
];

interface Props {
  readonly of: { group: string } | { bookingId: string };
  readonly isHiddenIfEmpty?: boolean;
}

export function LettersPanel({ of, isHiddenIfEmpty }: Props): ReactNode {
  const query = { ...of, ...usePaging(25, cursorName) };
  const read = useRead('/ops/dead-letters', { query }, { live: true });
  const [ticked, setTicked] = useState<string[]>([]);
  const shown = read.data?.items.map(byId) ?? [];
  // Only what is on show can be acted on.
  const ids = ticked.filter((id) => shown.includes(id));
  if (isHiddenIfEmpty && shown.length === 0 && !query.cursor) return null;

  const tick: Column<Letter> = {
    title: 'Select',
    cell: ({ id, messageId }) => (
      <Checkbox
        aria-label={`Select the message ${messageId}`}
        checked={ids.includes(id)}
        onChange={({ target }) =>
          setTicked(target.checked ? [...ids, id] : ids.filter((each) => each !== id))
        }
      />
    ),
  };
  const isAll = ids.length === shown.length;
  const actions = (
    <>
      <Button variant="subtle" size="xs" onClick={() => setTicked(isAll ? [] : shown)}>
        {isAll ? 'Select none' : 'Select this page'}
      </Button>
      <StartRun
        of={{ ids }}
        count={ids.length}
        button={{ size: 'xs', disabled: ids.length === 0 }}
        onStarted={() => setTicked([])}
      />
    </>
  );
  return (
    <Panel
      title="Parked messages"
      description={ids.length > 0 ? `${counted(ids.length, 'message')} selected` : 'Oldest first.'}
      actions={shown.length > 0 && actions}
    >
      <PagedTable
        label="Parked messages"
        read={read}
        cursorName={cursorName}
        rowKey={byId}
        columns={[tick, ...columns]}
        empty={<Empty icon={IconCircleCheck} title="Nothing is parked here" />}
      />
    </Panel>
  );
}
