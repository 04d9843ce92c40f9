import { Code, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { TextLink } from '../../ui/text-link.tsx';
import './staff.css';

/** A cell's main text, with a smaller line below it. */
export function Noted({ note, children }: { note: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <div>{children}</div>
      <Text size="xs" c="dimmed">
        {note}
      </Text>
    </>
  );
}

export function Buttons({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group gap={6} justify="flex-end" className="staff-buttons">
      {children}
    </Group>
  );
}

export function Json({ value }: { value: unknown }): ReactNode {
  return <Verbatim>{JSON.stringify(value, null, 2)}</Verbatim>;
}

export function Verbatim({ children }: { children: ReactNode }): ReactNode {
  return (
    <Code block className="staff-verbatim">
      {children}
    </Code>
  );
}

/** Enough of a generated id to tell it from its neighbours. */
const shortened = (id: string): string => (id.length > 24 ? `${id.slice(0, 13)}…` : id);

export function BookingLink({ id }: { id: string | undefined }): ReactNode {
  return (
    id && <TextLink to={`/staff/bookings/${encodeURIComponent(id)}`}>{shortened(id)}</TextLink>
  );
}

interface Stream {
  readonly category: string;
  readonly id: string;
}

export function streamPath({ category, id }: Stream, version?: number): string {
  const path = `/staff/streams/${encodeURIComponent(category)}/${encodeURIComponent(id)}`;
  return version ? `${path}?version=${version}` : path;
}

export function StreamLink({ stream, version }: { stream: Stream; version?: number }): ReactNode {
  return (
    <TextLink to={streamPath(stream, version)}>
      {stream.category} {shortened(stream.id)}
    </TextLink>
  );
}

export const personOf = (actor: string): string => actor.replace(/^person:/, '');
