import { Alert, Stack, Text } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { inPlainWords, type Problem } from '../api/problem.ts';
import { inWords } from '../format/words.ts';

interface Props {
  readonly problem: Problem;
  /** In place of the API's sentence. */
  readonly message?: string;
  /** The complaints to list, when a form shows the others by their fields. */
  readonly errors?: Problem['errors'];
  readonly children?: ReactNode;
}

export function ProblemAlert({
  problem,
  message = problem.message,
  errors = problem.errors,
  children,
}: Props): ReactNode {
  return (
    <Alert color="red" icon={<IconAlertCircle aria-hidden />}>
      <Stack gap="xs" align="flex-start">
        <Text size="sm">{message}</Text>
        {errors.map(({ pointer, detail }) => (
          <Text key={pointer + detail} size="sm">
            {inWords(pointer.split('/').at(-1) ?? '')}: {inPlainWords(detail)}
          </Text>
        ))}
        {children}
      </Stack>
    </Alert>
  );
}
