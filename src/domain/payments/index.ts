import { context } from '../../kernel/index.ts';
import * as cardPayments from './card-payments.ts';
import * as charging from './charging.ts';
import * as paymentView from './payment-index.ts';
import * as paymentQueries from './payment-queries.ts';
import * as payment from './payment.ts';
import * as matching from './reconciliation/matching.ts';
import * as parts from './reconciliation/parts.ts';
import * as receiving from './reconciliation/receiving.ts';
import * as reconciliationQueries from './reconciliation/reconciliation-queries.ts';
import * as reconciliation from './reconciliation/reconciliation.ts';
import * as register from './reconciliation/register.ts';
import * as refunding from './refunds/refunding.ts';
import * as staffRefunds from './refunds/staff-refunds.ts';
import * as walletPayments from './wallet-payments.ts';

export const payments = context('Payments', [
  payment,
  charging,
  refunding,
  staffRefunds,
  walletPayments,
  cardPayments,
  paymentView,
  paymentQueries,
  reconciliation,
  parts,
  register,
  receiving,
  matching,
  reconciliationQueries,
]);
