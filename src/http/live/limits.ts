export interface LiveLimits {
  readonly mostStreams: number;
  readonly mostStreamsOfCaller: number;
  /** Well inside the 230 s at which Azure cuts a request off. */
  readonly longestLifeMs: number;
  readonly heartbeatMs: number;
  /** The unit of polling. */
  readonly tickMs: number;
}

export const liveLimits: LiveLimits = {
  mostStreams: 10_000,
  mostStreamsOfCaller: 5000,
  longestLifeMs: 200_000,
  heartbeatMs: 15_000,
  tickMs: 250,
};
