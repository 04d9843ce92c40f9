import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { formatDay } from '../../format/dates.ts';
import { inWords } from '../../format/words.ts';
import { DataTable, type Column } from '../../ui/data-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Noted } from '../parts/cells.tsx';
import { Stat, Stats } from '../parts/stats.tsx';
import { Report } from './report.tsx';
import { mostRows, sumOf } from './series.ts';

type Row = ItemOf<'/reports/attendance'>;

const figures = ['capacity', 'registered', 'waitlisted', 'cancelled'] as const;

const columns: Column<Row>[] = [
  {
    title: 'Event',
    cell: ({ eventId, title, date, location, status }) => (
      <Noted
        note={`${formatDay(date)} · ${location}${status === 'cancelled' ? ' · Called off' : ''}`}
      >
        <TextLink to={`/staff/events/${eventId}`}>{title}</TextLink>
      </Noted>
    ),
  },
  ...figures.map((figure): Column<Row> => ({
    title: inWords(figure),
    align: 'right',
    isMinor: figure !== 'registered',
    cell: (row) => row[figure].toLocaleString(),
  })),
];

export function Attendance(): ReactNode {
  return (
    <Report name="attendance" usualDays={[-30, 90]}>
      {({ items }) => (
        <>
          <Stats>
            {figures.map((figure) => (
              <Stat
                key={figure}
                label={inWords(figure)}
                value={sumOf(items, (row) => (row.status === 'scheduled' ? row[figure] : 0))}
              />
            ))}
          </Stats>
          <Panel
            title="By event"
            description={`The soonest first, up to ${mostRows}. The totals leave out events that were called off.`}
          >
            <DataTable
              label="Attendance"
              rows={items.slice(0, mostRows)}
              rowKey={({ eventId }) => eventId}
              columns={columns}
              empty={null}
            />
          </Panel>
        </>
      )}
    </Report>
  );
}
