import { context } from '../../kernel/index.ts';
import * as accountViews from './account-views.ts';
import * as account from './account.ts';
import * as requestTransfer from './request-transfer.ts';
import * as statement from './statement.ts';
import * as transferViews from './transfer-views.ts';
import * as transfer from './transfer.ts';
import * as transferring from './transferring.ts';

export const accounts = context('Accounts', [
  account,
  accountViews,
  statement,
  transfer,
  requestTransfer,
  transferring,
  transferViews,
]);
