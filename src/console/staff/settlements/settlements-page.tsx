import { Card, Input, SimpleGrid } from '@mantine/core';
import { IconScale } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { formatInstant } from '../../format/dates.ts';
import { SelectField, useEnclosingForm } from '../../forms/fields.tsx';
import type { Column } from '../../ui/data-table.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Action, primary } from '../parts/action.tsx';
import { Noted } from '../parts/cells.tsx';
import { timeZoneChoices } from '../parts/choices.ts';
import { byId, usePaging } from '../parts/lists.ts';
import { daysCovered, Outcome, type Settlement } from './settlement.tsx';

const detected = { value: '', label: 'Tell from the file' };
const dateOrders = [
  detected,
  { value: 'dmy', label: 'Day first' },
  { value: 'mdy', label: 'Month first' },
];
const decimals = [
  detected,
  { value: 'point', label: 'Point: 12.50' },
  { value: 'comma', label: 'Comma: 12,50' },
];

const columns: Column<Settlement>[] = [
  {
    title: 'Days',
    cell: (file) => (
      <Noted note={`Uploaded ${formatInstant(file.receivedAt)}`}>
        <TextLink to={`/staff/settlements/${file.id}`}>{daysCovered(file)}</TextLink>
      </Noted>
    ),
  },
  { title: 'Rows', align: 'right', isMinor: true, cell: ({ rows }) => rows.toLocaleString() },
  {
    title: 'Matched',
    align: 'right',
    isMinor: true,
    cell: ({ matched }) => matched.toLocaleString(),
  },
  { title: 'Outcome', align: 'right', cell: (file) => <Outcome of={file} /> },
];

export default function SettlementsPage(): ReactNode {
  return (
    <Page
      title="Settlements"
      description="The gateway's files, compared with the card payments on their days."
      actions={<Upload />}
    >
      <Card>
        <PagedTable
          label="Settlement files"
          read={useRead('/reconciliations', { query: usePaging() }, { live: true })}
          rowKey={byId}
          columns={columns}
          empty={
            <Empty icon={IconScale} title="No files yet">
              Upload one to see where the gateway and Waybill differ.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

function Upload(): ReactNode {
  const navigate = useNavigate();
  return (
    <Action
      label="Upload a file"
      submitLabel="Upload"
      call={['post', '/reconciliations']}
      initial={{ file: new File([], ''), timeZone: 'UTC', dateOrder: '', decimal: '' }}
      request={({ file, ...reading }) => ({
        body: file,
        query: Object.fromEntries(Object.entries(reading).filter(([, value]) => value)),
      })}
      done="File received"
      onDone={({ id }) => void navigate(`/staff/settlements/${id}`)}
      button={primary}
      isRoutine
    >
      <FileField />
      <SelectField name="timeZone" label="The gateway's time zone" data={timeZoneChoices('UTC')} />
      <SimpleGrid cols={2}>
        <SelectField name="dateOrder" label="Dates" data={dateOrders} optional />
        <SelectField name="decimal" label="Decimals" data={decimals} optional />
      </SimpleGrid>
    </Action>
  );
}

/** The browser's own input, which takes a dropped file and can be required. */
function FileField(): ReactNode {
  const form = useEnclosingForm();
  return (
    <Input.Wrapper label="Settlement file" description="CSV, up to 100 MB.">
      <Input
        type="file"
        accept=".csv,.tsv,.txt"
        required
        data-autofocus
        onChange={({ target }) => form.setFieldValue('file', target.files?.[0])}
      />
    </Input.Wrapper>
  );
}
