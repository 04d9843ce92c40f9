import { Alert, Card, Stack } from '@mantine/core';
import { IconBuildingStore, IconKey } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ItemOf } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { TextField } from '../../forms/fields.tsx';
import { CopyButton } from '../../ui/copy-button.tsx';
import { Empty } from '../../ui/empty.tsx';
import { Page } from '../../ui/page.tsx';
import { PagedTable } from '../../ui/paged-table.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { Action, inRow, primary } from '../parts/action.tsx';
import { Buttons, Noted, Verbatim } from '../parts/cells.tsx';
import { byId, usePaging } from '../parts/lists.ts';

interface Issued {
  readonly id: string;
  readonly secret?: string;
}

const fields = (
  <>
    <TextField name="name" label="Name" data-autofocus />
    <TextField name="webhookUrl" label="Webhook address" type="url" placeholder="https://" />
  </>
);

export default function SuppliersPage(): ReactNode {
  const [issued, setIssued] = useState<Issued>();
  const register = (
    <Action
      label="Register a supplier"
      call={['post', '/suppliers']}
      initial={{ id: '', name: '', webhookUrl: '' }}
      request={(body) => ({ body })}
      done="Supplier registered"
      onDone={setIssued}
      button={primary}
      isRoutine
    >
      {fields}
      <TextField name="id" label="Supplier id" description="As its offers give it." />
    </Action>
  );
  return (
    <Page
      title="Suppliers"
      description="Each is told by a signed webhook when its stock is taken or freed."
      actions={register}
    >
      {issued?.secret && (
        <Alert
          title={`The secret of ${issued.id}`}
          icon={<IconKey aria-hidden />}
          withCloseButton
          closeButtonLabel="Hide the secret"
          onClose={() => setIssued(undefined)}
        >
          <Stack gap="xs" align="flex-start">
            Pass it on now. It is never shown again.
            <Verbatim>{issued.secret}</Verbatim>
            <CopyButton text={issued.secret} size="xs">
              Copy
            </CopyButton>
          </Stack>
        </Alert>
      )}
      <Card>
        <PagedTable
          label="Suppliers"
          read={useRead('/suppliers', { query: usePaging() }, { live: true })}
          rowKey={byId}
          columns={[
            {
              title: 'Supplier',
              cell: ({ id, name }) => (
                <Noted note={id}>
                  <b>{name}</b>
                </Noted>
              ),
            },
            { title: 'Webhook', isMinor: true, cell: ({ webhookUrl }) => webhookUrl },
            {
              title: 'Status',
              cell: ({ status }) => (
                <StatusBadge status={status} tone={status === 'active' ? 'good' : 'neutral'} />
              ),
            },
            {
              title: 'Actions',
              align: 'right',
              cell: (supplier) => <Changes supplier={supplier} onIssued={setIssued} />,
            },
          ]}
          empty={
            <Empty icon={IconBuildingStore} title="No suppliers are registered">
              Offers can be sold without one.
            </Empty>
          }
        />
      </Card>
    </Page>
  );
}

interface Props {
  readonly supplier: ItemOf<'/suppliers'>;
  readonly onIssued: (issued: Issued) => void;
}

function Changes({ supplier: { id, name, webhookUrl, status }, onIssued }: Props): ReactNode {
  const path = { id };
  const isActive = status === 'active';
  return (
    <Buttons>
      <Action
        label="Edit"
        submitLabel="Save"
        call={['patch', '/suppliers/{id}']}
        initial={{ name, webhookUrl }}
        request={(body) => ({ path, body })}
        done="Supplier saved"
        button={inRow}
        isRoutine
      >
        {fields}
      </Action>
      <Action
        label="New secret"
        effect="For 24 hours, webhooks are also signed with the old one."
        call={['post', '/suppliers/{id}/secret-rotation']}
        request={() => ({ path })}
        done="Secret replaced"
        onDone={onIssued}
        button={inRow}
      />
      <Action
        key={status}
        label={isActive ? 'Disable' : 'Enable'}
        effect={
          isActive
            ? 'Its webhooks stop, and those still waiting are dropped.'
            : 'It is told of what happens from now on.'
        }
        call={['post', isActive ? '/suppliers/{id}/disable' : '/suppliers/{id}/enable']}
        request={() => ({ path })}
        done={isActive ? 'Supplier disabled' : 'Supplier enabled'}
        isDangerous={isActive}
        button={inRow}
      />
    </Buttons>
  );
}
