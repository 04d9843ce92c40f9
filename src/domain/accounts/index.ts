import { context } from '../../kernel/index.ts';
import * as accountViews from './account-views.ts';
import * as account from './account.ts';
import * as statement from './statement.ts';
import * as requestTransfer from './transfers/request-transfer.ts';
import * as transferViews from './transfers/transfer-views.ts';
import * as transfer from './transfers/transfer.ts';
import * as transferring from './transfers/transferring.ts';

export const accounts = context('Accounts', [
  account,
  accountViews,
  statement,
  transfer,
  requestTransfer,
  transferring,
  transferViews,
]);
