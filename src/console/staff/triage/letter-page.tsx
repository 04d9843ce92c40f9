import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useParams } from 'react-router';
import type { Answer } from '../../api/types.ts';
import { useRead } from '../../api/use-read.ts';
import { inWords } from '../../format/words.ts';
import { Columns } from '../../ui/columns.tsx';
import { Facts } from '../../ui/facts.tsx';
import { Loaded } from '../../ui/loaded.tsx';
import { Page } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { StatusBadge } from '../../ui/status-badge.tsx';
import { TextLink } from '../../ui/text-link.tsx';
import { Action, primary } from '../parts/action.tsx';
import { BookingLink, Json, Noted, personOf, StreamLink, Verbatim } from '../parts/cells.tsx';
import { formatMoment } from '../parts/times.ts';
import { advice, ClassificationBadge } from './classification.tsx';

const tones = {
  parked: 'bad',
  held: 'warning',
  replaying: 'busy',
  handled: 'good',
  discarded: 'neutral',
} as const;

export default function LetterPage(): ReactNode {
  const { id = '' } = useParams();
  const read = useRead('/ops/dead-letters/{id}', { path: { id } }, { live: true });
  const { data } = read;
  return (
    <Page
      title={data?.messageType ?? 'Dead letter'}
      description={data && `A message for ${data.consumer}`}
      badge={data && <StatusBadge status={data.status} tone={tones[data.status]} size="lg" />}
      actions={data?.status === 'parked' && <ReplayOrDiscard id={id} />}
      back={{ to: '/staff/dead-letters', label: 'Dead letters' }}
    >
      <Loaded read={read}>{(letter) => <Details letter={letter} />}</Loaded>
    </Page>
  );
}

function ReplayOrDiscard({ id }: { id: string }): ReactNode {
  return (
    <>
      <Action
        label="Replay"
        effect="It goes only to the consumer that failed. If it fails again, it is parked again."
        call={['post', '/ops/dead-letters/{id}/replay']}
        request={() => ({ path: { id }, body: {} })}
        done="Replay started"
        button={primary}
      />
      <Action
        label="Discard"
        effect="Its body is deleted, and what it asked for is never done. This cannot be undone."
        call={['post', '/ops/dead-letters/{id}/discard']}
        request={() => ({ path: { id }, body: {} })}
        done="Message discarded"
        isDangerous
      />
    </>
  );
}

function Details({ letter }: { letter: Answer<'/ops/dead-letters/{id}'> }): ReactNode {
  const { classification, bookingId, stream, group, nextReplayAt, message, history } = letter;
  const aside = (
    <>
      <Panel title="Details">
        <Facts
          of={{
            Booking: bookingId && <BookingLink id={bookingId} />,
            Stream: stream && <StreamLink stream={stream} />,
            Cause: group && (
              <TextLink to={`/staff/dead-letters/groups/${group}`}>Others like it</TextLink>
            ),
            'Automatic replay': nextReplayAt && formatMoment(nextReplayAt),
            'Message id': letter.messageId,
            'Correlation id': letter.correlationId,
          }}
        />
      </Panel>
      <Panel title="History">
        {history.map(({ id, type, occurredAt, metadata: { actor, staffAction } }) => (
          <Text key={id} component="div" size="sm">
            <Noted
              note={[formatMoment(occurredAt), staffAction && personOf(actor), staffAction?.reason]
                .filter(Boolean)
                .join(' · ')}
            >
              {inWords(type)}
            </Noted>
          </Text>
        ))}
      </Panel>
    </>
  );
  return (
    <Columns aside={aside}>
      {classification && (
        <Panel
          title="Last error"
          description={letter.status === 'parked' && advice[classification]}
          actions={<ClassificationBadge of={classification} />}
        >
          <Verbatim>{letter.error}</Verbatim>
        </Panel>
      )}
      <Panel title="Message">
        {message ? (
          <Json value={message} />
        ) : (
          <Text size="sm" c="dimmed">
            Its body has been deleted.
          </Text>
        )}
      </Panel>
    </Columns>
  );
}
