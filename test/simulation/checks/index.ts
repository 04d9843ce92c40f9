import { commands, freshness, publication } from './commands.ts';
import { effects } from './effects.ts';
import { errors } from './errors.ts';
import type { Model } from './model.ts';
import { cards, wallets } from './money.ts';
import { containment, erasure, lists, separation } from './privacy.ts';
import { settlement } from './settlement.ts';
import { seats, stock } from './stock.ts';
import { diaries, emails } from './uniqueness.ts';
import { views } from './views.ts';

/** Each throws if its guarantee is broken. */
export const checks = {
  commands,
  freshness,
  publication,
  settlement,
  effects,
  stock,
  seats,
  wallets,
  cards,
  views,
  emails,
  diaries,
  separation,
  lists,
  containment,
  erasure,
  errors,
} satisfies Record<string, (model: Model) => unknown>;

export type Check = keyof typeof checks;
