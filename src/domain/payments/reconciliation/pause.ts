/** Lets other work run in the middle of a long job. */
export const breathe = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

export const pause = (ms: number): Promise<void> =>
  new Promise((resolve) => setTimeout(resolve, ms));
