let latest = { at: NaN, text: '' };

/** Formatting is slow, and under load the same millisecond comes many times. */
export function isoTime(at: number): string {
  if (at !== latest.at) latest = { at, text: new Date(at).toISOString() };
  return latest.text;
}
