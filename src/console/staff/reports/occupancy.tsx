import { AreaChart } from '@mantine/charts';
import { Progress } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import type { Days } from '../../format/dates.ts';
import { inWords } from '../../format/words.ts';
import type { Column } from '../../ui/data-table.tsx';
import { DownloadButton } from '../../ui/download-button.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { useCursor } from '../../ui/pager.tsx';
import { Panel } from '../../ui/panel.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Noted } from '../parts/cells.tsx';
import { Report } from './report.tsx';
import { chartStyle, distinct, formatRate, pointsOf, sumOf } from './series.ts';

type Night = ItemOf<'/reports/occupancy'>;

const colours = {
  hotel: 'indigo.6',
  flight: 'cyan.6',
  rail: 'grape.6',
  car: 'orange.6',
  tour: 'teal.6',
};

function rateOf(nights: Night[]): number | null {
  const capacity = sumOf(nights, (night) => night.capacity);
  return capacity > 0 ? sumOf(nights, (night) => night.taken) / capacity : null;
}

export function Occupancy(): ReactNode {
  return (
    <Report name="occupancy" usualDays={[0, 34]}>
      {({ items, from, to }) => {
        const kinds = distinct(items.map(({ kind }) => kind));
        const ratesOf = (nights: Night[]): object =>
          Object.fromEntries(
            kinds.map((kind) => [kind, rateOf(nights.filter((night) => night.kind === kind))]),
          );
        return (
          <>
            <Panel
              title="Occupancy"
              description="The share of each day's capacity that is sold or held."
            >
              <AreaChart
                {...chartStyle}
                data={pointsOf({ from, to }, items, ratesOf)}
                series={kinds.map((name) => ({ name, label: inWords(name), color: colours[name] }))}
                valueFormatter={formatRate}
                withDots={items.length <= kinds.length}
                connectNulls={false}
              />
            </Panel>
            <ByOffer query={{ from, to }} />
          </>
        );
      }}
    </Report>
  );
}

const columns: Column<ItemOf<'/reports/occupancy/offers'>>[] = [
  {
    title: 'Offer',
    cell: ({ offerId, title, kind, location }) => (
      <Noted note={`${inWords(kind)} · ${location}`}>
        <TextLink to={`/staff/offers/${offerId}`}>{title}</TextLink>
      </Noted>
    ),
  },
  { title: 'Taken', align: 'right', isMinor: true, cell: ({ taken }) => taken.toLocaleString() },
  {
    title: 'Capacity',
    align: 'right',
    isMinor: true,
    cell: ({ capacity }) => capacity.toLocaleString(),
  },
  {
    title: 'Occupancy',
    align: 'right',
    cell: ({ rate }) =>
      rate !== null && (
        <Noted note={formatRate(rate)}>
          <Progress value={100 * rate} my={6} aria-hidden />
        </Noted>
      ),
  },
];

function ByOffer({ query }: { query: Days }): ReactNode {
  const route = '/reports/occupancy/offers';
  return (
    <Panel
      title="By offer"
      description="The newest offer first. The download has them all."
      actions={
        <DownloadButton route={route} input={{ query }} fileName="occupancy-by-offer.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <PagedTable
        label="Occupancy by offer"
        read={useRead(route, { query: { cursor: useCursor(), ...query } }, { live: true })}
        rowKey={({ offerId }) => offerId}
        columns={columns}
        empty={null}
      />
    </Panel>
  );
}
