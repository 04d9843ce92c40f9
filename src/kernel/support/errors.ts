/** Something that Waybill depends on did not answer. Trying again later may work. */
export class UnavailableError extends Error {}

export const classifications = [
  'transient',
  'malformed',
  'unknownType',
  'businessRefusal',
  'expired',
  'bug',
] as const;
export type Classification = (typeof classifications)[number];

/** A message that would fail in the same way however often it was tried. */
export class PermanentError extends Error {
  readonly classification: Classification;

  constructor(classification: Classification, message: string) {
    super(message);
    this.classification = classification;
  }
}

/** A command that a processor sent was refused. */
export class RefusedError extends PermanentError {
  readonly command: string;
  readonly code: string;
  readonly detail: string;

  constructor(command: string, code: string, detail = code) {
    super('businessRefusal', `${command} was refused: ${detail}`);
    this.command = command;
    this.code = code;
    this.detail = detail;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
