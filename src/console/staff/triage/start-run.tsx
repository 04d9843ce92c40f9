import type { ButtonProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { counted } from '../../format/words.ts';
import { TextField } from '../../forms/fields.tsx';
import { Action } from '../parts/action.tsx';

const kinds = [
  {
    action: 'replay',
    label: 'Replay',
    effect: 'Each goes only to the consumer that failed. One that fails again is parked again.',
  },
  {
    action: 'discard',
    label: 'Discard',
    effect:
      'Their bodies are deleted, and what they asked for is never done. This cannot be undone.',
  },
] as const;

interface Props {
  readonly of: { group: string } | { ids: string[] };
  readonly count: number;
  readonly button?: ButtonProps;
  readonly onStarted?: () => void;
}

export function StartRun({ of, count, button, onStarted }: Props): ReactNode {
  return kinds.map(({ action, label, effect }) => (
    <Action
      key={action}
      label={label}
      title={`${label} ${counted(count, 'message')}?`}
      effect={effect}
      call={['post', '/ops/dead-letter-runs']}
      initial={{ perSecond: '25' }}
      request={({ perSecond }) => ({ body: { action, ...of, perSecond: Number(perSecond) } })}
      done={`${label} started`}
      onDone={onStarted}
      isDangerous={action === 'discard'}
      button={{ ...button, variant: action === 'replay' ? 'filled' : 'default' }}
    >
      <TextField name="perSecond" label="Messages a second" type="number" min={1} max={1000} />
    </Action>
  ));
}
