import { processor } from '../../kernel/index.ts';
import { creditRefund, debitPayment } from '../accounts/published.ts';
import { recordFailure, recordSuccess } from './charging.ts';
import { payment } from './payment.ts';
import { settleRefund } from './refunds/refunding.ts';

export const walletPayments = processor('wallet-payments', {
  source: payment,
  on: {
    async WalletPaymentRequested({ data: { paymentId, accountId, amount } }, { attempt, send }) {
      const { refusal } = await attempt(debitPayment, accountId, { amount, paymentId });
      await (refusal
        ? send(recordFailure, paymentId, { reason: 'insufficientFunds' })
        : send(recordSuccess, paymentId, { gatewayTxnId: null }));
    },

    async RefundInitiated({ data: { paymentId, refundId, amount } }, tools) {
      const { recall, attempt, send, alert } = tools;
      const { accountId } = (await recall(payment, paymentId)).state;
      if (accountId === null) return;
      const { refusal } = await attempt(creditRefund, accountId, { amount, paymentId });
      if (refusal) alert('refund_declined', 'A wallet refused a refund', { paymentId, refundId });
      await send(settleRefund, paymentId, { refundId, isPaid: !refusal, gatewayTxnId: null });
    },
  },
});
