import { inWords } from '../../format/words.ts';

export const choicesOf = (names: readonly string[]): { value: string; label: string }[] =>
  names.map((value) => ({ value, label: inWords(value) }));

export const ownTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** The browser's list lacks some names that are in use, so it is given the current one. */
export const timeZoneChoices = (current: string): string[] =>
  [...new Set([current, 'UTC', ...Intl.supportedValuesOf('timeZone')])].sort();
