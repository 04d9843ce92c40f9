import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { formatMoney } from '../../format/money.ts';
import { inWords } from '../../format/words.ts';
import type { Column } from '../../ui/data-table.tsx';
import { DownloadButton } from '../../ui/download-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { Panel } from '../../ui/panel.tsx';
import { BookingLink, Noted, Verbatim } from '../parts/cells.tsx';
import { usePaging } from '../parts/lists.ts';
import { Stat, Stats } from '../parts/stats.tsx';
import { daysCovered, Outcome } from './settlement.tsx';

const route = '/reconciliations/{id}/breaks';
type Break = ItemOf<typeof route>;

const kinds: Record<Break['kind'], string> = {
  onlyOurs: 'Missing from the file',
  onlyTheirs: 'Unknown to Waybill',
  amount: 'The amounts differ',
  currency: 'The currencies differ',
  duplicate: 'A duplicate',
};

const columns: Column<Break>[] = [
  {
    title: 'Break',
    cell: ({ kind, type, line }) => (
      <Noted note={`${inWords(type)}${line ? ` on line ${line}` : ''}`}>
        <b>{kinds[kind]}</b>
      </Noted>
    ),
  },
  {
    title: 'Reference',
    isMinor: true,
    cell: ({ reference, transactionId }) => <Noted note={transactionId}>{reference}</Noted>,
  },
  { title: 'Booking', cell: ({ paymentId }) => <BookingLink id={paymentId} /> },
  { title: 'Ours', align: 'right', cell: ({ ours }) => ours && formatMoney(ours) },
  { title: 'Theirs', align: 'right', cell: ({ theirs }) => theirs && formatMoney(theirs) },
];

export default function SettlementPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead(
    '/reconciliations/{id}',
    { path: { id }, query: { breaks: 0 } },
    { live: true },
  );
  const { data } = read;
  return (
    <Page
      title="Settlement file"
      description={data && `${daysCovered(data)} · ${data.timeZone}`}
      badge={data && <Outcome of={data} />}
      back={{ to: '/staff/settlements', label: 'Settlements' }}
    >
      <Loaded read={read}>
        {({ status, rows, matched, breakCount, undecided }) => (
          <>
            <Stats>
              <Stat label="Rows" value={rows} />
              <Stat label="Matched" value={matched} />
              <Stat label="Breaks" value={breakCount} isAlarming={breakCount > 0} />
              <Stat label="Undecided" value={undecided.length} />
            </Stats>
            {status === 'done' && <Breaks id={id} />}
            {undecided.length > 0 && (
              <Panel
                title="Undecided"
                description="Not in this file, but made so near midnight that they may be in the one before or after."
              >
                <Verbatim>{undecided.join('\n')}</Verbatim>
              </Panel>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Breaks({ id }: { id: string }): ReactNode {
  const path = { id };
  return (
    <Panel
      title="Breaks"
      actions={
        <DownloadButton route={route} input={{ path }} fileName="breaks.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <PagedTable
        label="Breaks"
        read={useRead(route, { path, query: usePaging() })}
        rowKey={({ kind, line, reference, transactionId }) =>
          [kind, line, reference, transactionId].join()
        }
        columns={columns}
        empty={<Empty icon={IconCircleCheck} title="The file agrees with Waybill" />}
      />
    </Panel>
  );
}
