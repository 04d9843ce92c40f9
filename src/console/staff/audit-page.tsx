import { Card } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ItemOf } from '../api/types.ts';
import { useRead } from '../api/use-read.ts';
import { inWords } from '../format/words.ts';
import { TextField } from '../forms/fields.tsx';
import { FilterForm, useFilters } from '../forms/filter-form.tsx';
import type { Column } from '../ui/data-table.tsx';
import { DownloadButton } from '../ui/download-button.tsx';
import { Empty } from '../ui/empty.tsx';
import { Page } from '../ui/page.tsx';
import { PagedTable } from '../ui/paged-table.tsx';
import { Noted, personOf, StreamLink } from './parts/cells.tsx';
import { usePaging } from './parts/lists.ts';
import { formatMoment, startOf, throughLastDay } from './parts/times.ts';

const columns: Column<ItemOf<'/ops/audit'>>[] = [
  {
    title: 'Who and when',
    cell: ({ actor, at }) => <Noted note={formatMoment(at)}>{personOf(actor)}</Noted>,
  },
  {
    title: 'What',
    cell: ({ eventType, stream, version }) => (
      <Noted note={<StreamLink stream={stream} version={version} />}>{inWords(eventType)}</Noted>
    ),
  },
  { title: 'Why', cell: ({ reason }) => reason },
];

export default function AuditPage(): ReactNode {
  const filters = useFilters({ actor: '', from: '', to: '' });
  const { from, to } = throughLastDay(filters);
  const query = { actor: filters.actor.trim() || undefined, from: startOf(from), to: startOf(to) };
  const read = useRead('/ops/audit', { query: { ...query, ...usePaging() } });
  return (
    <Page
      title="Audit trail"
      description="What staff have done, newest first."
      actions={
        <DownloadButton route="/ops/audit" input={{ query }} fileName="audit.csv">
          Download CSV
        </DownloadButton>
      }
    >
      <Card>
        <FilterForm values={filters} submitLabel="Filter" problem={read.error}>
          <TextField name="actor" label="User id" optional />
          <TextField name="from" label="First day" type="date" optional />
          <TextField name="to" label="Last day" type="date" optional />
        </FilterForm>
      </Card>
      <Card>
        <PagedTable
          label="Audit trail"
          read={read}
          rowKey={({ stream, version }) => `${stream.category}:${stream.id}:${version}`}
          columns={columns}
          empty={<Empty icon={IconHistory} title="Nothing is recorded" />}
        />
      </Card>
    </Page>
  );
}
