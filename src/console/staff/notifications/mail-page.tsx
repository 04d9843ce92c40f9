import { Card } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import { useRead } from '../../api/use-read.ts';
import { Columns } from '../../ui/columns.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Verbatim } from '../parts/cells.tsx';
import { MailFrame } from './mail-frame.tsx';

export default function MailPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/mailbox/{id}', { path: { id } });
  const { data } = read;
  return (
    <Page
      title={data?.subject ?? 'Mail'}
      description={data && `To ${data.to.name} · ${data.to.email}`}
      back={{ to: '/staff/notifications/mailbox', label: 'Mailbox' }}
    >
      <Loaded read={read}>
        {({ html, text, calendar }) => (
          <Columns
            aside={
              <Panel title="Plain text">
                <Verbatim>{text}</Verbatim>
              </Panel>
            }
          >
            <Card>
              <MailFrame html={html} />
            </Card>
            {calendar && (
              <Panel title="Calendar attachment">
                <Verbatim>{calendar}</Verbatim>
              </Panel>
            )}
          </Columns>
        )}
      </Loaded>
    </Page>
  );
}
