import { IconClock, IconListDetails } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { inWords } from '../../format/words.ts';
import { TextField } from '../../forms/fields.tsx';
import { formatPeriod, type OrgEvent } from '../../traveller/events/event.tsx';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { Action, inRow, primary } from '../parts/action.tsx';
import { Buttons, Noted } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';
import { asInstants, onClocks, PeriodFields } from './period.tsx';

type Engagement = ItemOf<'/events/{eventId}/sessions'> | ItemOf<'/events/{eventId}/shifts'>;
type Kind = 'session' | 'shift';

export function Sessions({ event }: { event: OrgEvent }): ReactNode {
  const { id: eventId, timeZone } = event;
  const add = (
    <Action
      label="Add a session"
      call={['post', '/events/{eventId}/sessions']}
      initial={{ title: '', room: '', speakers: '', ...onClocks(event, timeZone) }}
      request={(values) => ({
        path: { eventId },
        body: {
          ...values,
          ...asInstants(values, timeZone),
          speakers: values.speakers
            .split(',')
            .map((each) => each.trim())
            .filter(Boolean),
        },
      })}
      done="Session added"
      button={primary}
      isRoutine
    >
      <TextField name="title" label="Title" data-autofocus />
      <TextField name="room" label="Room" />
      <TextField
        name="speakers"
        label="Speakers' user ids"
        description="With commas between them."
        optional
      />
      <PeriodFields timeZone={timeZone} />
    </Action>
  );
  return (
    <Panel title="Sessions" description="No room or speaker is booked twice." actions={add}>
      <PagedTable
        label="Sessions"
        read={useRead(
          '/events/{eventId}/sessions',
          { path: { eventId }, query: usePaging() },
          { live: true },
        )}
        rowKey={byId}
        columns={[
          {
            title: 'Session',
            cell: ({ title, speakers }) => (
              <Noted note={speakers.join(', ')}>
                <b>{title}</b>
              </Noted>
            ),
          },
          ...sharedColumns('session', timeZone),
        ]}
        empty={<Empty icon={IconListDetails} title="No sessions yet" />}
      />
    </Panel>
  );
}

export function Shifts({ event }: { event: OrgEvent }): ReactNode {
  const { id: eventId, timeZone } = event;
  const add = (
    <Action
      label="Add a shift"
      call={['post', '/events/{eventId}/shifts']}
      initial={{ userId: '', role: '', room: '', ...onClocks(event, timeZone) }}
      request={(values) => ({
        path: { eventId },
        body: { ...values, ...asInstants(values, timeZone), room: values.room || undefined },
      })}
      done="Shift added"
      button={primary}
      isRoutine
    >
      <TextField name="role" label="Role" data-autofocus />
      <TextField name="userId" label="Worker's user id" />
      <TextField name="room" label="Room" optional />
      <PeriodFields timeZone={timeZone} />
    </Action>
  );
  return (
    <Panel title="Shifts" description="Nobody is in two places at once." actions={add}>
      <PagedTable
        label="Shifts"
        read={useRead(
          '/events/{eventId}/shifts',
          { path: { eventId }, query: usePaging() },
          { live: true },
        )}
        rowKey={byId}
        columns={[
          {
            title: 'Shift',
            cell: ({ role, userId }) => (
              <Noted note={userId}>
                <b>{role}</b>
              </Noted>
            ),
          },
          ...sharedColumns('shift', timeZone),
        ]}
        empty={<Empty icon={IconClock} title="No shifts yet" />}
      />
    </Panel>
  );
}

function sharedColumns(kind: Kind, timeZone: string): Column<Engagement>[] {
  return [
    {
      title: 'When',
      cell: (each) => (
        <Noted note={each.room}>
          {formatPeriod({ ...each, timeZone })}{' '}
          {each.status === 'scheduled' && !each.fitsEvent && (
            <StatusBadge status="outsideTheEvent" tone="warning" />
          )}
        </Noted>
      ),
    },
    {
      title: 'Actions',
      align: 'right',
      cell: (each) =>
        each.status === 'scheduled' ? (
          <MoveOrCancel kind={kind} engagement={each} timeZone={timeZone} />
        ) : (
          <StatusBadge status={each.status} />
        ),
    },
  ];
}

function MoveOrCancel({
  kind,
  engagement,
  timeZone,
}: {
  kind: Kind;
  engagement: Engagement;
  timeZone: string;
}): ReactNode {
  const { id, eventId, room = '' } = engagement;
  const path = { eventId, id };
  return (
    <Buttons>
      <Action
        label="Move"
        call={['patch', `/events/{eventId}/${kind}s/{id}`]}
        initial={{ room, ...onClocks(engagement, timeZone) }}
        request={(values) => ({
          path,
          body: { ...asInstants(values, timeZone), room: values.room || undefined },
        })}
        done={`${inWords(kind)} moved`}
        button={inRow}
        isRoutine
      >
        <TextField name="room" label="Room" optional={room === ''} data-autofocus />
        <PeriodFields timeZone={timeZone} />
      </Action>
      <Action
        label="Cancel"
        title={`Cancel this ${kind}?`}
        submitLabel={`Cancel ${kind}`}
        call={['post', `/events/{eventId}/${kind}s/{id}/cancellation`]}
        request={() => ({ path })}
        done={`${inWords(kind)} cancelled`}
        button={inRow}
        isDangerous
      />
    </Buttons>
  );
}
